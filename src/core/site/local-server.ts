/**
 * The local server sends this as `Server-Timing`, a header that a page can read of itself. The page then keeps no offline
 * copy: one port serves other files, and other versions of the command, from day to day.
 */
export const LOCAL_SERVER_MARK = 'stridescope-local'
