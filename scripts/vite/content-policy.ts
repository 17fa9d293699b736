import type { Plugin } from 'vite'
import { CONTENT_POLICY } from '../../src/core/site/content-policy.ts'

/** Static hosts seldom let a site set headers. The development server needs inline scripts, so it goes without. */
export function contentPolicyTag(): Plugin {
  const attrs = { 'http-equiv': 'Content-Security-Policy', content: CONTENT_POLICY }
  return {
    name: 'content-policy-tag',
    apply: 'build',
    transformIndexHtml: () => [{ tag: 'meta', attrs, injectTo: 'head-prepend' }],
  }
}
