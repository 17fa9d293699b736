import { expect, type Page } from '@playwright/test'
import { npyBytes } from '../test/npy.ts'
import { canvasPixels, field, firstPicture, openFiles, preview, upload } from './helpers.ts'

export const [HEIGHT, WIDTH] = [24, 40]

/** Every pixel differs, and so does every channel. */
export const pixel = (y: number, x: number) => [y * 10, x * 6, 255 - x - y]

const range = (count: number) => [...Array(count).keys()]
const rows = range(HEIGHT).map((y) => range(WIDTH).map((x) => pixel(y, x)))

export const INTERLEAVED = rows.flat(2)
export const PLANAR = range(3).flatMap((channel) => rows.flat().map((colour) => colour[channel]))
/** Interleaved, after a header of 5 bytes and with 4 bytes of padding after each line. */
export const PADDED = [1, 2, 3, 4, 5, ...rows.flatMap((row) => [...row.flat(), 0, 0, 0, 0])]

export async function openBytes(page: Page, shape: number[], values: number[]) {
  await openFiles(page, upload('picture.npy', npyBytes('|u1', shape, Uint8Array.from(values))))
  await firstPicture(page)
}

export async function typeShape(page: Page, text: string) {
  await field(page, 'Shape, or printed shape and strides').fill(text)
  await page.keyboard.press('Enter')
}

/** Waits until every drawn pixel is the expected one. */
export async function expectPicture(page: Page, colourAt = pixel, height = HEIGHT, width = WIDTH) {
  const expected = range(height).flatMap((y) => range(width).flatMap((x) => [...colourAt(y, x), 255]))
  const drawn = async () => {
    const picture = await canvasPixels(preview(page))
    return [picture.height, picture.width, picture.data.equals(Buffer.from(expected))]
  }
  await expect.poll(drawn).toEqual([height, width, true])
}
