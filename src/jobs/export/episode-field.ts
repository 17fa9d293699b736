/** Apart from the reading of episodes, so that the page's main thread loads no reader with it. */
export const EPISODE_FIELD = 'episode_index'
