import { Component, type ReactNode } from 'react'
import { messageOf } from '../../core/errors.ts'
import { Notice } from './Notice.tsx'

interface Props {
  /** What failed, to start a sentence: "The row table". */
  name?: string
  /** The children are tried again when this changes. */
  resetKey?: unknown
  onError?: () => void
  children: ReactNode
}

interface State {
  error: string | null
  resetKey?: unknown
}

/** Keeps a panel's failure from blanking the page. */
export class ErrorBoundary extends Component<Props, State> {
  override state: State = { error: null }

  static getDerivedStateFromError(error: unknown): State {
    return { error: messageOf(error) }
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return resetKey === state.resetKey ? null : { error: null, resetKey }
  }

  override componentDidCatch(): void {
    this.props.onError?.()
  }

  override render(): ReactNode {
    if (this.state.error === null) return this.props.children
    return (
      <div style={{ padding: 12 }}>
        <Notice tone="error">
          <p>
            {this.props.name ?? 'This view'} failed: {this.state.error}
          </p>
          <div className="row" style={{ marginTop: 8 }}>
            <button onClick={() => this.setState({ error: null })}>Try again</button>
            <button onClick={() => location.reload()}>Reload the page</button>
          </div>
        </Notice>
      </div>
    )
  }
}
