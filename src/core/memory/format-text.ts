import { asPermutation, channelsLastOrder, type Strided, type Verdicts, verdictsOf } from './format.ts'
import { formatShape, formatTuple } from '../text/format.ts'

export interface MemoryFormatReport {
  verdicts: { label: string; holds: boolean; meaning: string }[]
  /** Whether an Arrow tensor type can describe this memory. */
  storage: string
  /** What may surprise about this tensor. */
  notes: string[]
}

/** PyTorch's rules that surprise most often, each with a test for the tensors that show it. */
export const SURPRISES: { text: string; shownBy(tensor: Strided, verdicts: Verdicts): boolean }[] = [
  {
    text: 'A dimension of size 1 or 0 is never stepped along, so its stride says nothing about the layout.',
    shownBy: ({ shape }) => shape.some((size) => size < 2),
  },
  {
    text: 'A tensor can be both contiguous and channels-last: with one channel, or one pixel, both orders give the same bytes.',
    shownBy: (_, verdicts) => verdicts.contiguous && verdicts.channelsLastContiguous,
  },
  {
    text: 'A crop keeps channels-last strides without being contiguous: the order is the same, but there are gaps.',
    shownBy: (_, verdicts) => verdicts.stridesLikeChannelsLast && !verdicts.channelsLastContiguous,
  },
]

export function describeMemoryFormat(tensor: Strided): MemoryFormatReport {
  const verdicts = verdictsOf(tensor)
  const rank = tensor.shape.length
  const [suffix, order] = rank === 5 ? [' (3-D)', 'N, D, H, W, C'] : ['', 'N, H, W, C']
  const notes = SURPRISES.filter((surprise) => surprise.shownBy(tensor, verdicts)).map(({ text }) => text)
  if (!channelsLastOrder(rank)) {
    notes.push(`Channels-last needs 4 dimensions (N, C, H, W) or 5 (N, C, D, H, W); this tensor has ${rank}.`)
  }
  if (tensor.strides.some((stride) => stride < 0)) {
    notes.push('PyTorch has no negative strides: torch.from_numpy refuses them, and flip makes a copy.')
  }
  return {
    verdicts: [
      {
        label: 'Contiguous',
        holds: verdicts.contiguous,
        meaning: 'The elements lie in index order with no gaps, the last dimension changing fastest.',
      },
      {
        label: `Channels-last contiguous${suffix}`,
        holds: verdicts.channelsLastContiguous,
        meaning: `The elements lie in ${order} order with no gaps, so a pixel's channels are neighbours.`,
      },
      {
        label: `Strides like channels-last${suffix}`,
        holds: verdicts.stridesLikeChannelsLast,
        meaning: `The strides fall in ${order} order, gaps or not; operators go by this to lay out their results.`,
      },
      {
        label: 'Non-overlapping and dense',
        holds: verdicts.nonOverlappingAndDense,
        meaning: 'Some order of the dimensions is contiguous: no element is skipped or read twice.',
      },
    ],
    storage: describeStorage(tensor),
    notes,
  }
}

export function describeStorage(tensor: Strided): string {
  const stored = asPermutation(tensor)
  if (!stored) return 'Storing it needs a copy: a shape and a permutation cannot skip, repeat or reverse elements.'
  const permutation = stored.permutation ? `permutation ${formatTuple(stored.permutation)}` : 'no permutation'
  return `It can be stored with no copy, as shape ${formatShape(stored.shape)} with ${permutation}.`
}

/** The verdict that says most, in a word or two. */
export function memoryFormatName(tensor: Strided): string {
  const { contiguous, channelsLastContiguous, stridesLikeChannelsLast, nonOverlappingAndDense } = verdictsOf(tensor)
  if (contiguous) return 'contiguous'
  if (channelsLastContiguous) return 'channels-last'
  if (nonOverlappingAndDense) return 'permuted'
  return stridesLikeChannelsLast ? 'channels-last with gaps' : 'with gaps or repeats'
}
