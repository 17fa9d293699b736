/** A file of sound or video. Neither is decoded, and its bytes are not its samples. */
export interface Media {
  kind: 'sound' | 'video'
  format: string
}

/** How each format's files start, read as Latin-1. Each is long enough that pixels will not spell it by chance. */
const SIGNATURES: [RegExp, Media][] = [
  [/^(RIFF|RF64).{4}WAVE/s, { kind: 'sound', format: 'WAV' }],
  [/^FORM.{4}AIF[FC]/s, { kind: 'sound', format: 'AIFF' }],
  [/^fLaC/, { kind: 'sound', format: 'FLAC' }],
  [/^OggS.*theora/s, { kind: 'video', format: 'Ogg' }],
  [/^OggS/, { kind: 'sound', format: 'Ogg' }],
  // A frame's own header is a mere 11 bits, so without a tag it takes the encoder's mark in the first frame.
  [/^(ID3\p{Cc}{2}|\xff[\xe2-\xfb].{11,36}(Xing|Info|LAME|VBRI))/su, { kind: 'sound', format: 'MP3' }],
  [/^.{4}ftypM4[AB] /s, { kind: 'sound', format: 'M4A' }],
  [/^.{4}ftyp(iso|mp4|avc1|M4V|qt {2}|dash|3gp)/s, { kind: 'video', format: 'MP4' }],
  [/^RIFF.{4}AVI /s, { kind: 'video', format: 'AVI' }],
  [/^.E\xdf\xa3.*webm/s, { kind: 'video', format: 'WebM' }],
  [/^.E\xdf\xa3.*matroska/s, { kind: 'video', format: 'Matroska' }],
]
const HEAD_BYTES = 64

export function mediaOf(bytes: Uint8Array): Media | null {
  const head = String.fromCharCode(...bytes.subarray(0, HEAD_BYTES))
  return SIGNATURES.find(([signature]) => signature.test(head))?.[1] ?? null
}
