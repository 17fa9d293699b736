import { dimKind, type DimKind } from '../tensor/dim-names.ts'
import { DTYPES } from '../tensor/dtype.ts'
import { identity, inverse, permuted } from '../tensor/permutation.ts'
import type { Plan } from '../recipe/plan.ts'

export const ROLE_LABELS = { y: 'Y', x: 'X', colour: 'Colour', slider: 'Slider', tile: 'Tiled' } as const

export type Role = keyof typeof ROLE_LABELS

export interface Roles {
  /** One for each logical dimension. At most one each is Y, X and colour. */
  roles: Role[]
  /** Whether the sizes had to decide, since neither the names nor the user did. */
  guessed: boolean
  /** Set where they are those of a convolution's weights. */
  areKernels?: true
}

/** The user's roles by stored dimension, which a reorder leaves alone. */
export interface ChosenRoles {
  roles: Role[]
  names: string[] | null
}

const NAMED_ROLES: Record<DimKind, Role> = { H: 'y', W: 'x', C: 'colour', N: 'slider', D: 'slider', T: 'slider' }

const isShared = (role: Role): boolean => role === 'slider' || role === 'tile'

export function defaultRoles(shape: readonly number[], names: readonly string[] | null): Roles {
  if (shape.length < 2) return { roles: shape.map(() => 'x'), guessed: false }
  const roles: (Role | null)[] = shape.map(() => null)
  names?.forEach((name, dim) => {
    const kind = dimKind(name)
    if (kind && (isShared(NAMED_ROLES[kind]) || !roles.includes(NAMED_ROLES[kind]))) roles[dim] = NAMED_ROLES[kind]
  })
  const having = (role: Role | null): number[] => identity(shape.length).filter((dim) => roles[dim] === role)
  const missing = (['y', 'x'] as const).filter((role) => !roles.includes(role))

  const mayHaveColour = !roles.includes('colour') && having(null).length > missing.length
  const colour = mayHaveColour ? likeliestColour(shape, having(null), missing.length > 0) : undefined
  if (colour !== undefined) roles[colour] = 'colour'

  // The last dimensions make the plane. Those of size 1 would make a line of it, and named ones have other uses.
  const free = having(null)
  const worstFirst = [
    ...having('colour'),
    ...having('slider'),
    ...free.filter((dim) => shape[dim] === 1),
    ...free.filter((dim) => shape[dim] !== 1),
  ]
  const plane = worstFirst.slice(worstFirst.length - missing.length).sort((a, b) => a - b)
  plane.forEach((dim, index) => (roles[dim] = missing[index]))
  return { roles: roles.map((role) => role ?? 'slider'), guessed: missing.length > 0 || colour !== undefined }
}

function likeliestColour(shape: readonly number[], free: number[], needsPlane: boolean): number | undefined {
  const sized = free.filter((dim) => shape[dim] !== 1)
  if (needsPlane && sized.length < 3 && free.length >= 3) {
    // 3 × 1 × W and H × 1 × 3 are thin colour pictures, while 1 × H × W is a grey one.
    return [free.at(-1)!, free.at(-3)!].find((dim) => shape[dim] === 3)
  }
  const usual = [sized.at(-1), sized.at(-3)].filter((dim) => dim !== undefined)
  const larger = (dim: number, factor: number): number => shape.filter((size) => size > shape[dim] * factor).length
  return (
    usual.find((dim) => shape[dim] === 3) ??
    usual.find((dim) => shape[dim] === 4 && larger(dim, 1) >= 2) ??
    sized.find((dim) => shape[dim] === 3 && larger(dim, 1) >= 2) ??
    // A last dimension much smaller than the two before it holds bands.
    sized.slice(-1).find((dim) => needsPlane && dim >= 2 && shape[dim] * 2 <= Math.min(shape[dim - 1], shape[dim - 2]))
  )
}

/** The user's choice where it still applies, else the default. */
export function rolesFor(plan: Plan, chosen: ChosenRoles | null): Roles {
  const dims = chosen && matchDims(plan, chosen)
  if (dims) return { roles: permuted(chosen.roles, dims), guessed: false }
  return kernelRoles(plan) ?? defaultRoles(plan.logical.shape, plan.logicalNames)
}

/** AlexNet's first layer has the largest kernels in common use. */
const LARGEST_KERNEL = 11
/** With more outputs or inputs than this, a grid of both would be too fine to tell kernels apart. */
const GRID_SIDE = 32

/** Convolution weights, (O, I, height, width), as a grid of kernels. Three inputs are the colours of a first layer. */
function kernelRoles({ logical: { shape }, logicalNames, output }: Plan): Roles | null {
  const [outputs, inputs, height, width] = shape
  const isWeights = shape.length === 4 && DTYPES[output.dtype].kind === 'float' && !logicalNames?.some(dimKind)
  if (!isWeights || height !== width || height < 2 || height > LARGEST_KERNEL) return null
  const fitsGrid = Math.max(outputs, inputs) <= GRID_SIDE && outputs <= 2 * inputs && inputs <= 8 * outputs
  const larger: Role[] = outputs >= inputs ? ['tile', 'slider'] : ['slider', 'tile']
  const grid: Role[] = inputs === 3 ? ['tile', 'colour'] : fitsGrid ? ['tile', 'tile'] : larger
  return { roles: [...grid, 'y', 'x'], guessed: true, areKernels: true }
}

function matchDims({ axes, logicalNames }: Plan, { roles, names }: ChosenRoles): number[] | null {
  if (roles.length !== axes.length) return null
  if (!names || !logicalNames) return names === logicalNames ? axes : null
  if (new Set(names).size < names.length) return axes
  const dims = logicalNames.map((name) => names.indexOf(name))
  return dims.includes(-1) || new Set(dims).size < dims.length ? null : dims
}

/** Gives a logical dimension a role. A taken role is swapped, and Y or X passes on so that a plane remains. */
export function chooseRole(plan: Plan, chosen: ChosenRoles | null, dim: number, role: Role): ChosenRoles {
  const before = rolesFor(plan, chosen).roles
  const roles = before.with(dim, role)
  let heir = isShared(role) ? -1 : before.indexOf(role)
  if (heir < 0 && (before[dim] === 'y' || before[dim] === 'x')) {
    heir = before.findLastIndex(isShared)
    if (heir < 0) heir = before.indexOf('colour')
  }
  if (heir >= 0) roles[heir] = before[dim]
  return { roles: permuted(roles, inverse(plan.axes)), names: plan.stored.dimNames }
}
