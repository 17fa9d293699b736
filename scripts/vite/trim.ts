import type { Plugin } from 'vite'

/** src/formats/images/tiff.ts refuses these compressions, or decodes them itself. */
const UNUSED_TIFF_DECODER = /geotiff\/dist-module\/compression\/(jpeg|lerc|lzw|webimage|zstd)\.js$/
const BROTLI_LOADER = /brotli-dec-wasm\/pkg\/brotli_dec_wasm\.js$/

/** Leaves out the parts of libraries that are never reached, which the bundler cannot tell. */
export function trimLibraries(): Plugin {
  return {
    name: 'trim-libraries',
    enforce: 'pre',
    load: {
      filter: { id: UNUSED_TIFF_DECODER },
      handler: () => 'throw new Error("This TIFF decoder is left out of the build")',
    },
    transform: {
      filter: { id: BROTLI_LOADER },
      // The binary is embedded, so the loader's default address needs no file.
      handler: (code) => code.replace('new URL(', 'new URL(/* @vite-ignore */'),
    },
  }
}
