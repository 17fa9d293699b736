import type { Context } from '../../formats/context.ts'
import type { Bundle, Location } from '../../formats/sources/source.ts'
import { baseOf, commonFolder, folderOf, isSplitName } from './names.ts'
import type { SourcePool } from './source-pool.ts'

/** How picture files become rows. */
export type PictureFolder = Pick<Extract<Bundle, { of: 'pictures' }>, 'root' | 'hasLabels'>

/** A shard's list of files goes to a worker with every batch, so it must stay short. */
const FILES_IN_SHARD = 4096
const FILES_AT_ONCE = 8

/** Also kinds that cannot be decoded: they show as rows that say so, and are not missed in silence. */
export function isPictureName(path: string): boolean {
  return /\.(png|jpe?g|jfif|mpo|tiff?|webp|gif|bmp|avif|hei[cf]|jp2|jxl)$/i.test(path)
}

/** The folder of each picture's split. Among many others, "train" and "test_tube" are classes. */
function splitFolders(pictures: Location[]): string[] {
  const top = commonFolder(pictures)
  const below = pictures.map(({ name }) => name.slice(top.length).split('/').slice(0, -1))
  for (let depth = 0; below.some((folders) => depth < folders.length); depth++) {
    const names = [...new Set(below.flatMap((folders) => folders[depth] ?? []))]
    const splits = names.filter(isSplitName).length
    if (splits < 2 || 2 * splits < names.length) continue
    return below.map(
      (folders) =>
        top +
        folders
          .slice(0, depth + 1)
          .map((folder) => `${folder}/`)
          .join(''),
    )
  }
  return pictures.map(() => top)
}

/** One group for each split. A picture's label is the name of the folder that it lies in. */
export function groupPictures(pictures: Location[]): (PictureFolder & { files: Location[] })[] {
  const roots = splitFolders(pictures)
  const groups = new Map<string, Location[]>()
  const labels = new Set<string>()
  for (const [index, picture] of pictures.entries()) {
    if (!groups.get(roots[index])?.push(picture)) groups.set(roots[index], [picture])
    const label = labelOf(picture.name.slice(roots[index].length))
    if (label !== null) labels.add(label)
  }
  return Array.from(groups, ([root, files]) => ({ root, files, hasLabels: labels.size > 1 }))
}

/** From a path below the split's folder. */
export function labelOf(path: string): string | null {
  return baseOf(folderOf(path).slice(0, -1)) || null
}

/** The pictures as shards of many files each. No picture is read. */
export async function pictureShards(
  pictures: Location[],
  folder: PictureFolder,
  pool: SourcePool,
  context: Context,
): Promise<Location[]> {
  const sized = async (location: Location): Promise<Bundle['files'][number]> => {
    const listed = location.kind === 'blob' ? location.blob.size : location.bytes
    if (listed !== undefined) return { location, length: listed }
    const { length, version } = await pool.open(location, context)
    return { location, length, version }
  }
  const files: Bundle['files'] = []
  for (let done = 0; done < pictures.length; done += FILES_AT_ONCE) {
    context.signal?.throwIfAborted()
    context.onProgress?.({ label: 'Listing pictures', done, total: pictures.length, unit: 'files' })
    files.push(...(await Promise.all(pictures.slice(done, done + FILES_AT_ONCE).map(sized))))
  }
  const count = Math.ceil(files.length / FILES_IN_SHARD)
  const digits = (number: number): string => String(number).padStart(5, '0')
  return Array.from({ length: count }, (_, index) => {
    const own = files.slice(index * FILES_IN_SHARD, (index + 1) * FILES_IN_SHARD)
    const name = `${folder.root}pictures${count > 1 ? `-${digits(index)}-of-${digits(count)}` : ''}`
    return { ...own[0].location, name, bundle: { of: 'pictures', ...folder, files: own } }
  })
}
