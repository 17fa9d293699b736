// These copies move 16 bytes at a time, so both buffers need that much slack after their ends.

/** Row `n` is 0, 1, … n - 1, 0, 1, …: the shuffle that repeats a pattern of `n` bytes. */
const REPEATS = memory.data(16 * 16, 16)
/** Entry `n` is the largest multiple of `n` within 16. */
const ADVANCES = memory.data(16)
for (let period = 1; period < 16; period++) {
  for (let lane = 0; lane < 16; lane++) store<u8>(REPEATS + period * 16 + lane, lane % period)
  store<u8>(ADVANCES + period, 16 - (16 % period))
}

export function copyLiteral(to: usize, from: usize, length: usize): void {
  v128.store(to, v128.load(from))
  if (length <= 16) return
  if (length > 256) memory.copy(to, from, length)
  else for (let at: usize = 16; at < length; at += 16) v128.store(to + at, v128.load(from + at))
}

/** A match may overlap its own output, and then repeats its first `distance` bytes. */
export function copyMatch(to: usize, distance: usize, length: usize): void {
  const end = to + length
  if (distance >= 16 || distance >= length) {
    do {
      v128.store(to, v128.load(to - distance))
      to += 16
    } while (to < end)
  } else {
    const pattern = v128.swizzle(v128.load(to - distance), v128.load(REPEATS + distance * 16))
    const advance = <usize>load<u8>(ADVANCES + distance)
    do {
      v128.store(to, pattern)
      to += advance
    } while (to < end)
  }
}
