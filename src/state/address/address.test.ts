import fc from 'fast-check'
import { expect, test } from 'vitest'
import { EVERY_ROW, OPERATORS } from '../../jobs/table/query.ts'
import { DEFAULT_DISPLAY } from '../dataset/display.ts'
import { AUTO, decodeAddress, encodeAddress } from './address.ts'
import { decodeView, encodeView } from './view.ts'

const PAGE = 'https://example.org/'
const opened = { info: { rows: 24, columns: [{ name: 'image' }, { name: 'mask' }] }, firstColumn: 'image' }

function read(text: string) {
  const address = decodeAddress(PAGE + text)
  const { view, problems } = decodeView(address.view, opened)
  return {
    ...address,
    ...view,
    problems,
    recipes: Object.fromEntries(view.recipes),
    looks: Object.fromEntries(view.display.looks),
  }
}

// In the forms that release 0.1.0 wrote.
test.each([
  [
    '?sample=reshaped.parquet&column=image&row=1&as=HWC&flip=W&to=CHW&filter=brightness&filter-op=%E2%89%A5&filter-value=100&sort=label&look.image=%7B%22mode%22:%22bgr%22%7D',
    {
      link: ['sample', 'reshaped.parquet'],
      row: 1,
      recipes: { image: { as: { names: ['H', 'W', 'C'] }, flip: ['W'], to: ['C', 'H', 'W'] } },
      query: {
        filters: [{ field: 'brightness', operator: '≥', text: '100' }],
        sort: { field: 'label', descending: false },
      },
      looks: { image: { mode: 'bgr', range: 'auto' } },
    },
  ],
  [
    '?url=samples/variable-shapes.arrow&column=mask&row=1&flip@image=W&flip=H&view=compare&compare=%7B%22overlay%22:true%7D',
    {
      link: ['url', 'samples/variable-shapes.arrow'],
      column: 'mask',
      recipes: { image: { flip: ['W'] }, mask: { flip: ['H'] } },
      display: { view: 'compare', comparison: { overlay: true, opacity: 0.5 } },
    },
  ],
  [
    '#file=a.npy&rows-axis=0&column=image&row=0&flip=0&view=heat',
    { link: null, file: 'a.npy', stamp: null, options: { rowsAxis: 0 }, recipes: { image: { flip: [0] } } },
  ],
  [
    '?folder=/data/&file=d/train-*.parquet&raw=1&rows=3,4,9&shape=4x5&shape-of=mask&sort-down=id&caption=&camera=%7B%22zoom%22:2%7D',
    {
      link: ['folder', '/data/'],
      file: 'd/train-*.parquet',
      options: { raw: true },
      query: {
        only: { rows: Uint32Array.of(3, 4, 9) },
        shape: { column: 'mask', shape: '4x5' },
        sort: { field: 'id', descending: true },
      },
      display: { caption: '', camera: { zoom: 2, x: 0.5 } },
    },
  ],
  [
    '?url=a.parquet#row=-1&as=4,6',
    { link: ['url', 'a.parquet'], row: 23, recipes: { image: { as: { sizes: [4, 6] } } } },
  ],
])('%s opens the view that it always did', (text, expected) => {
  expect(read(text)).toMatchObject({ ...expected, problems: [] })
})

test('a fragment that names a data set wins over the query that a local server adds', () => {
  expect(read('?url=/data/a.parquet#url=b.parquet').link).toEqual(['url', 'b.parquet'])
  expect(read('?url=/data/a.parquet#file=b.npy&stamp=1')).toMatchObject({ link: null, file: 'b.npy' })
})

test('a part that is not valid is named, and the others still count', () => {
  const { problems, row, recipes } = read('#file=a&row=99&flip=W&rows=0:9999999999&camera=x')
  expect([problems.length, row, recipes]).toEqual([3, null, { image: { flip: ['W'] } }])
})

test('any text comes back from the address as it went in', () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...'#&=?%+@/: '.split('')), fc.string({ unit: 'grapheme', maxLength: 1 })),
  })
  const filters = fc.array(fc.record({ field: text, operator: fc.constantFrom(...OPERATORS), text }), { maxLength: 3 })
  fc.assert(
    fc.property(text, text, filters, fc.uniqueArray(fc.nat(40), { minLength: 1 }), (url, column, filters, rows) => {
      const query = { ...EVERY_ROW, filters, only: { label: column, rows: Uint32Array.from(rows).sort() } }
      const view = encodeView({
        ...decodeView(new URLSearchParams(), opened).view,
        recipes: new Map([[column, { flip: [1] }]]),
        query,
      })
      const fragment = encodeAddress({ link: ['url', url], file: null, stamp: null, options: AUTO, view })
      expect(fragment[0]).toBe('#')
      expect(read(fragment)).toMatchObject({
        link: ['url', url],
        recipes: { [column]: { flip: [1] } },
        query,
        display: DEFAULT_DISPLAY,
      })
    }),
  )
})
