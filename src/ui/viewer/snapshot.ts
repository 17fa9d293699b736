/** In CSS pixels. */
const MARGIN = 12
const KEY = { line: 20, gap: 14 }

type Context = CanvasRenderingContext2D

/** A PNG of the canvases and labels of `view` as the screen has them, with the legend's `keys` below. */
async function snapshot(view: HTMLElement, keys: HTMLElement[]): Promise<Blob> {
  const parts = [...view.querySelectorAll<HTMLElement>('canvas, span, [data-title]')].filter(
    (part) => !part.closest('[role=status]'),
  )
  const bounds = union(parts.filter((part) => !isOverlaid(part)).map(visibleBox))
  const width = Math.max(bounds.width, ...keys.map(({ offsetWidth }) => offsetWidth))
  const places = flow(keys, width)
  const height = bounds.height + (keys.length > 0 ? places.at(-1)!.y + KEY.line + MARGIN / 2 : 0)

  const canvas = document.createElement('canvas')
  canvas.width = Math.round((width + 2 * MARGIN) * devicePixelRatio)
  canvas.height = Math.round((height + 2 * MARGIN) * devicePixelRatio)
  const context = canvas.getContext('2d')!
  context.fillStyle = getComputedStyle(document.body).backgroundColor
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.scale(devicePixelRatio, devicePixelRatio)
  context.translate(MARGIN - bounds.left, MARGIN - bounds.top)
  for (const part of parts) paint(context, part, visibleBox(part))
  keys.forEach((key, at) => {
    const { left, top } = key.getBoundingClientRect()
    context.save()
    context.translate(bounds.left + places[at].x - left, bounds.bottom + MARGIN + places[at].y - top)
    for (const part of [key, ...key.querySelectorAll<HTMLElement>('*')])
      paint(context, part, part.getBoundingClientRect())
    context.restore()
  })
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob!)))
}

/** Such a canvas covers the whole stage, and would bring its empty margins along. */
const isOverlaid = (part: HTMLElement): boolean =>
  part.previousElementSibling !== null && part instanceof HTMLCanvasElement

/** A stage cuts off what is on it. */
function visibleBox(part: HTMLElement): DOMRect {
  const own = part.getBoundingClientRect()
  const stage = part.closest('[role=group]')?.getBoundingClientRect() ?? own
  const [left, top] = [Math.max(own.left, stage.left), Math.max(own.top, stage.top)]
  return new DOMRect(left, top, Math.min(own.right, stage.right) - left, Math.min(own.bottom, stage.bottom) - top)
}

function union(boxes: DOMRect[]): DOMRect {
  const [left, top] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))].map(Math.floor)
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))]
  return new DOMRect(left, top, Math.ceil(right) - left, Math.ceil(bottom) - top)
}

/** Where each key goes when they are set in lines of this width. */
function flow(keys: HTMLElement[], width: number): { x: number; y: number }[] {
  let [x, y] = [0, 0]
  return keys.map(({ offsetWidth }) => {
    if (x + offsetWidth > width) [x, y] = [0, y + KEY.line]
    x += offsetWidth + KEY.gap
    return { x: x - offsetWidth - KEY.gap, y }
  })
}

function paint(context: Context, part: HTMLElement, visible: DOMRect): void {
  const style = getComputedStyle(part)
  const { x, y, width, height } = part.getBoundingClientRect()
  context.save()
  context.beginPath()
  context.rect(visible.x, visible.y, visible.width, visible.height)
  context.clip()
  context.globalAlpha = Number(style.opacity)
  context.fillStyle = style.backgroundColor
  context.fillRect(x, y, width, height)
  context.imageSmoothingEnabled = false
  if (part instanceof HTMLCanvasElement && part.width * part.height > 0) context.drawImage(part, x, y, width, height)
  for (const node of part.childNodes) if (node instanceof Text) paintText(context, node, style)
  context.restore()
}

function paintText(context: Context, text: Text, style: CSSStyleDeclaration): void {
  const range = new Range()
  range.selectNode(text)
  const { x, y, width, height } = range.getBoundingClientRect()
  context.save()
  context.translate(x + width / 2, y + height / 2)
  if (style.writingMode !== 'horizontal-tb') context.rotate(-Math.PI / 2)
  context.font = `${style.fontSize} ${style.fontFamily}`
  context.fillStyle = style.color
  context.textAlign = 'center'
  context.textBaseline = 'middle'
  context.fillText(text.data, 0, 0)
  context.restore()
}

/** Null where the open view does not mark itself as one to be saved as it is seen. */
export function snapshotOfView(): Promise<Blob> | null {
  const view = document.querySelector<HTMLElement>('[data-saved]')
  if (!view?.querySelector('canvas')) return null
  return snapshot(view, [...view.parentElement!.querySelectorAll<HTMLElement>('[data-key]')])
}
