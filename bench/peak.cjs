// Preloaded into the command, to print its peak memory.
if (require('node:worker_threads').isMainThread)
  process.on('exit', () => console.log(JSON.stringify({ peakMiB: process.resourceUsage().maxRSS / 1024 })))
