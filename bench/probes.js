// Run inside the page and its worker, so that the times leave out the driver.

/** Records when the user last acted, when the main picture or a camera is drawn, and the main thread's long tasks. @returns {void} */
export function watchPage() {
  const log = (globalThis.benchLog = { acted: 0, draws: [], frames: [], longTasks: [] })
  for (const type of ['change', 'keydown', 'click']) addEventListener(type, () => (log.acted = performance.now()), true)
  new PerformanceObserver((list) => log.longTasks.push(...list.getEntries())).observe({ type: 'longtask' })
  const { prototype } = CanvasRenderingContext2D
  prototype.putImageData = new Proxy(Reflect.get(prototype, 'putImageData'), {
    apply(put, context, args) {
      Reflect.apply(put, context, args)
      if (context.canvas.ariaLabel === 'Tensor preview') log.draws.push(performance.now())
      if (context.canvas.ariaLabel?.startsWith('Camera ')) log.frames.push(performance.now())
    },
  })
  // The native picker cannot be driven, so it answers with a file in the site's storage.
  globalThis.showSaveFilePicker = async () =>
    (await navigator.storage.getDirectory()).getFileHandle('picked', { create: true })
}

/** The milliseconds from the last action to the next drawing of the picture. @returns {number | false} */
export function untilDrawn() {
  const { acted, draws } = globalThis.benchLog
  const drawn = draws.find((time) => time > acted)
  return drawn !== undefined && drawn - acted
}

/** Opens the Overview, and gives the milliseconds until it has a mean and a deviation. @param {HTMLElement} button @returns {Promise<number>} */
export async function untilFigures(button) {
  const began = performance.now()
  button.click()
  while (!document.querySelector('article')?.textContent.includes('±')) await new Promise(requestAnimationFrame)
  return performance.now() - began
}

/** Scrolls the gallery to rows not yet seen, and gives the milliseconds until all are drawn. @param {HTMLElement} gallery @returns {Promise<number>} */
export async function scrollGallery(gallery) {
  const [first, began] = [gallery.querySelector('[role=option]'), performance.now()]
  gallery.scrollTop = gallery.scrollHeight / 2
  while (first.isConnected || gallery.querySelector('[data-blank=true]')) await new Promise(requestAnimationFrame)
  return performance.now() - began
}

/** Counts the bytes that the worker reads of local files. @returns {void} */
export function watchReads() {
  globalThis.bytesRead = 0
  Blob.prototype.arrayBuffer = new Proxy(Reflect.get(Blob.prototype, 'arrayBuffer'), {
    apply(read, blob, args) {
      globalThis.bytesRead += blob.size
      return Reflect.apply(read, blob, args)
    },
  })
}
