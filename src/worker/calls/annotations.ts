import type { Objects } from '../../core/render/annotations/shapes.ts'
import type { Context } from '../../formats/context.ts'
import type { Judged, JudgeRequest, ObjectsRequest } from '../annotating.ts'

export async function judgeAnnotation(request: JudgeRequest, context: Context): Promise<Judged> {
  return (await import('../annotating.ts')).judge(request, context)
}

export async function objectsOfRow(request: ObjectsRequest, context: Context): Promise<Objects | null> {
  return (await import('../annotating.ts')).readObjects(request, context)
}
