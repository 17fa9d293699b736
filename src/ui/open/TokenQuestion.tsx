import { type ReactNode, useId } from 'react'
import type { Refusal } from '../../state/app/opening.ts'
import { useApp } from '../../state/hooks/app.ts'
import { Dialog } from '../common/Dialog.tsx'
import { Notice } from '../common/Notice.tsx'
import styles from './open.module.css'
import { TokenField, tokenIn } from './TokenField.tsx'

const TOKENS_PAGE = 'https://huggingface.co/settings/tokens'

export function TokenQuestion({ name, reason, retry }: Refusal): ReactNode {
  const { dismiss, setToken } = useApp().opening
  const form = useId()
  const close = (): void => dismiss('refusal')
  const footer = (
    <>
      <button onClick={close}>Cancel</button>
      <button className="primary" form={form}>
        Try again
      </button>
    </>
  )
  return (
    <Dialog title="The hub refuses access" onClose={close} footer={footer}>
      <form
        id={form}
        className={styles.token}
        onSubmit={(event) => {
          event.preventDefault()
          setToken(tokenIn(event.currentTarget))
          close()
          retry()
        }}
      >
        <Notice tone="error">
          <b>Cannot open {name}</b>
          <p>{reason}.</p>
        </Notice>
        <label>
          Hugging Face token
          <TokenField placeholder="hf_…" data-autofocus />
        </label>
        <p className="muted">
          It is sent to huggingface.co alone, and forgotten when you reload or close this tab.{' '}
          <a href={TOKENS_PAGE} target="_blank" rel="noreferrer">
            Make a token
          </a>{' '}
          with read access.
        </p>
      </form>
    </Dialog>
  )
}
