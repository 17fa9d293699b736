import { expect, test } from 'vitest'
import { downloadUrl } from '../address.ts'
import { hubAddress, hubUri } from './address.ts'

test.each([
  ['https://huggingface.co/datasets/a/b', 'hf://datasets/a/b'],
  [' https://www.huggingface.co/datasets/a/b/?row=3#card ', 'hf://datasets/a/b'],
  ['https://hf.co/datasets/a/b/viewer/default/test?p=2', 'hf://datasets/a/b'],
  ['https://huggingface.co/datasets/mnist', 'hf://datasets/mnist'],
  ['https://huggingface.co/datasets/a/tree/tree/v1/my%20data/', 'hf://datasets/a/tree@v1/my data'],
  [
    'https://huggingface.co/datasets/a/b/tree/refs%2Fconvert%2Fparquet/c',
    'hf://datasets/a/b@refs%2Fconvert%2Fparquet/c',
  ],
  ['https://huggingface.co/datasets/a/b/resolve/main/data/train-*.parquet', 'hf://datasets/a/b/data/train-*.parquet'],
  ['https://huggingface.co/a/b', 'hf://models/a/b'],
  ['hf://datasets/a/b@refs/pr/12/x@1 100%.npy', 'hf://datasets/a/b@refs%2Fpr%2F12/x@1 100%.npy'],
  ['hf://datasets/a/b@feature%2Fnew/', 'hf://datasets/a/b@feature%2Fnew'],
  ['hf://a/b/model.safetensors', 'hf://models/a/b/model.safetensors'],
])('%s is %s', (typed, uri) => {
  expect(hubUri(hubAddress(typed))).toBe(uri)
})

test.each([
  'https://huggingface.co.example.org/datasets/a/b',
  'https://example.org/datasets/a/b',
  'https://huggingface.co/api/resolve-cache/datasets/a/b/0123/x.json',
  'datasets/a/b',
])('%s is no repository', (typed) => {
  expect(hubAddress(typed)).toBeNull()
})

test.each([
  ['hf://datasets/mnist', 'The form is hf://datasets/OWNER/NAME'],
  ['hf://buckets/a/b', 'names no repository'],
  ['hf://datasets/a/b/../c', 'cannot hold ".."'],
  ['s3://pail/a/b.parquet', 'https://pail.s3.amazonaws.com/a/b.parquet'],
  ['gs://pail/b.parquet', 'https://storage.googleapis.com/pail/b.parquet'],
  ['ftp://example.org/b.parquet', 'not a web address'],
])('%s is refused with what to do', (typed, message) => {
  expect(() => downloadUrl(typed)).toThrow(message)
})
