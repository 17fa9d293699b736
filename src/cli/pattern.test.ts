import { expect, test } from 'vitest'
import { fixture } from '../../test/paths.ts'
import { listLocations } from './locations.ts'

const namesOf = async (pattern: string) => (await listLocations(fixture(pattern))).map(({ name }) => name)

test('a pattern gives the files that it stands for, at any depth', async () => {
  expect(await namesOf('encodings/ray_block_*.parquet')).toEqual(['ray_block_10.parquet', 'ray_block_2.parquet'])
  expect(await namesOf('corpus/hf_*1-of-00002.arrow')).toEqual(['hf_save_to_disk/data-00001-of-00002.arrow'])
  await expect(namesOf('encodings/ray.block*')).rejects.toThrow(/No file matches/)
})
