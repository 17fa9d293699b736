import { expect, type Locator, type Page } from '@playwright/test'
import { button, canvasPixels, chooseFiles, firstPicture, savedBy, type Upload, upload } from './helpers.ts'

type Values = Uint8Array | Float32Array | BigInt64Array

export function safetensors(arrays: Record<string, [shape: number[], values: Values]>) {
  let end = 0
  const entries = Object.entries(arrays).map(([name, [shape, values]]) => {
    const dtype = { 1: 'U8', 4: 'F32', 8: 'I64' }[values.BYTES_PER_ELEMENT]
    return [name, { dtype, shape, data_offsets: [end, (end += values.byteLength)] }]
  })
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)))
  const parts = [BigUint64Array.of(BigInt(header.length)), header, ...Object.values(arrays).map(([, values]) => values)]
  return upload(
    'arrays.safetensors',
    Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength))),
  )
}

export async function open(page: Page, file: Upload, address = '') {
  await page.goto(`./${address}`)
  await chooseFiles(page, file)
  await firstPicture(page)
}

export const showView = (page: Page, name: string) =>
  page.getByRole('group', { name: 'View', exact: true }).getByRole('button', { name }).click()
export const expectPixel = (canvas: Locator, x: number, y: number, rgba: number[]) =>
  expect.poll(async () => (await canvasPixels(canvas)).at(x, y)).toEqual(rgba)
export const grey = (level: number) => [level, level, level, 255]

/** Saves the view as PNG, and counts the file's pixels by their "r,g,b". */
export async function savedColours(page: Page) {
  const png = await savedBy(page, button(page, 'Save as PNG'))
  return page.evaluate(async (base64) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]))
    const { width, height } = picture
    const context = new OffscreenCanvas(width, height).getContext('2d')!
    context.drawImage(picture, 0, 0)
    const { data } = context.getImageData(0, 0, width, height)
    const counts: Record<string, number> = {}
    for (let at = 0; at < data.length; at += 4) {
      const colour = `${data[at]},${data[at + 1]},${data[at + 2]}`
      counts[colour] = (counts[colour] ?? 0) + 1
    }
    return { width, height, counts }
  }, png.toString('base64'))
}

/** The first three of Observable 10, as labels 1 to 3 and a plot's first lines have them. */
export const [BLUE, YELLOW, RED] = [
  [0x42, 0x69, 0xd0, 255],
  [0xef, 0xb1, 0x18, 255],
  [0xff, 0x72, 0x5c, 255],
]
export const CLEAR = [0, 0, 0, 0]
