/** As a `ref`: scrolls as little as will show the element. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}
