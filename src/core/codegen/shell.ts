/** One POSIX shell command. Inside single quotes nothing is special, so names and paths stay text. */
export function shellCommand(args: readonly string[]): string {
  // zsh expands a word that starts with "=".
  const isPlain = (arg: string): boolean => /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(arg)
  return args.map((arg) => (isPlain(arg) ? arg : `'${arg.replaceAll("'", String.raw`'\''`)}'`)).join(' ')
}
