import fc from 'fast-check'
import { expect, test } from 'vitest'
import { clearCorner } from './corner.ts'

const size = (min: number, max: number) =>
  fc.record({ width: fc.integer({ min, max }), height: fc.integer({ min, max }) })

test('a card stays inside its area and off the element, whatever their sizes', () => {
  fc.assert(
    fc.property(size(120, 900), size(20, 600), size(1, 80), fc.nat(), fc.nat(), (area, card, element, x, y) => {
      const avoided = { ...element, left: x % (area.width - element.width), top: y % (area.height - element.height) }
      const { left, top, width, height } = clearCorner(area, card, avoided)
      const isInside = left >= 0 && top >= 0 && left + width <= area.width && top + height <= area.height
      const isBeside = left + width <= avoided.left || left >= avoided.left + avoided.width
      return isInside && (isBeside || top + height <= avoided.top || top >= avoided.top + avoided.height)
    }),
  )
})

test('it keeps its whole size beside the column that a plot marks', () => {
  const place = clearCorner(
    { width: 800, height: 300 },
    { width: 300, height: 60 },
    { left: 90, top: 0, width: 4, height: 300 },
  )
  expect(place).toEqual({ left: 492, top: 232, width: 300, height: 60 })
})
