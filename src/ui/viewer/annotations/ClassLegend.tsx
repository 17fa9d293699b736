import type { ReactNode } from 'react'
import { hiddenClasses, isHeat, isMask } from '../../../core/render/annotations/annotation.ts'
import type { ObjectClass } from '../../../core/render/annotations/shapes.ts'
import { classColour } from '../../../core/render/colours.ts'
import { useDataset, useLook } from '../../../state/hooks/dataset.ts'
import type { Judged } from '../../../worker/calls/annotations.ts'
import styles from '../Controls.module.css'
import { Ramp, Swatch } from '../Legend.tsx'

/** A mask's label keeps its number, which is what the read-out gives. */
export function classText(number: number, { names, annotation }: Judged): string {
  const name = names[number]
  return name === undefined ? String(number) : isMask(annotation) ? `${number} ${name}` : name
}

export function classesOf(numbers: number[], judged: Judged): ObjectClass[] {
  return numbers.map((number) => ({ number, text: classText(number, judged) }))
}

/** One line however many classes there are, so that the picture keeps its place. A click hides a class or shows it. */
export function ClassLegend(props: { judged: Judged | null; classes: ObjectClass[]; children?: ReactNode }): ReactNode {
  const { judged, classes, children } = props
  const { setLook } = useDataset().display
  const look = useLook(judged?.column)
  const hidden = judged ? hiddenClasses(judged.annotation, look) : []
  const toggle = (number: number): void =>
    setLook(judged!.column, {
      hidden: hidden.includes(number) ? hidden.filter((own) => own !== number) : [...hidden, number],
    })
  return (
    <div className={styles.classes} role="group" aria-label="Legend">
      {children}
      {judged && isMask(judged.annotation) && isHeat(judged.annotation, look) ? (
        <Ramp map="viridis" range={[0, 1]} />
      ) : (
        classes.map(({ number, text }) => {
          const isShown = !hidden.includes(number)
          return (
            <button key={text} aria-pressed={isShown} title={isShown ? 'Hide' : 'Show'} onClick={() => toggle(number)}>
              <Swatch colour={isShown ? classColour(number) : 'transparent'}>{text}</Swatch>
            </button>
          )
        })
      )}
    </div>
  )
}
