import { UserError } from '../../core/errors.ts'

export function cannotScript(reason: string): UserError {
  return new UserError(`The Python script cannot ${reason}. Converting without a script can`)
}
