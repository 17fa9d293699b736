/** Apart from the reading of episodes, so that the page's main thread loads no reader with it. */
export const EPISODE_FIELD = 'episode_index'

/** LeRobot's column of the seconds since the episode began. */
export const TIME_FIELD = 'timestamp'
