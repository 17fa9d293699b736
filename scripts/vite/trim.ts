import type { Plugin } from 'vite'

/** src/formats/images/tiff.ts refuses these compressions, or decodes them itself. */
const UNUSED_TIFF_DECODER = /geotiff\/dist-module\/compression\/(jpeg|lerc|lzw|webimage|zstd)\.js$/
/** Of icodec, only the WebP decoder is used. */
const UNUSED_CODEC = /icodec\/(lib\/(avif|heic|jpeg|jxl|png|qoi|wp2)|dist\/webp-enc)\.js$/
const LOADER = /(brotli-dec-wasm\/pkg\/brotli_dec_wasm|icodec\/dist\/webp-dec)\.js$/

/** Leaves out the parts of libraries that are never reached, which the bundler cannot tell. */
export function trimLibraries(): Plugin {
  return {
    name: 'trim-libraries',
    enforce: 'pre',
    load: {
      filter: { id: [UNUSED_TIFF_DECODER, UNUSED_CODEC] },
      handler: (id) =>
        UNUSED_CODEC.test(id) ? 'export default null' : 'throw new Error("This TIFF decoder is left out of the build")',
    },
    transform: {
      filter: { id: LOADER },
      // The binary is embedded, so the loader's default address needs no file.
      handler: (code) => code.replaceAll('new URL(', 'new URL(/* @vite-ignore */'),
    },
  }
}
