import { defineConfig } from 'vitest/config'

// Installing the package is slow and needs the registry, so it has a mode of its own.
export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'package' ? ['test/package.check.ts'] : ['src/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: ['test/shared-notice.ts'],
    setupFiles: ['test/setup.ts'],
    maxWorkers: '100%',
    testTimeout: 120_000,
  },
}))
