import { arrowFile } from './tensor-files.ts'

export const JOINTS = ['pan', 'lift', 'grip']
export const EPISODES = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 7, 7]

/** Each camera is one colour, which tells the row. */
export const colourOf = (camera: 'top' | 'wrist', row: number) => [row * 20, camera === 'top' ? 200 : 40, 90]

const rows = [...EPISODES.keys()]
const frames = (camera: 'top' | 'wrist') => ({
  values: Uint8Array.from(rows.flatMap((row) => Array.from({ length: 12 * 16 }, () => colourOf(camera, row)).flat())),
  shape: [12, 16, 3],
  names: 'HWC',
})

/** A LeRobot folder, by path. Row `r` has the action (r, 100 + r, -r), but for a NaN in row 4. */
export const ROBOT = {
  'data/chunk-000/file-000.arrow': arrowFile({
    top: frames('top'),
    wrist: frames('wrist'),
    action: { values: Float32Array.from(rows.flatMap((row) => [row, row === 4 ? NaN : 100 + row, -row])), shape: [3] },
    reward: { values: Float32Array.from(rows, (row) => row / 4) },
    timestamp: { values: Float32Array.from(rows, (row) => (row - EPISODES.indexOf(EPISODES[row])) / 30) },
    episode_index: { values: Int32Array.from(EPISODES) },
    task_index: { values: Int32Array.from(rows, (row) => row % 2) },
  }),
  'meta/info.json': JSON.stringify({
    fps: 20,
    features: {
      action: { dtype: 'float32', shape: [3], names: { motors: JOINTS } },
      side: { dtype: 'video', shape: [480, 640, 3] },
    },
  }),
}
