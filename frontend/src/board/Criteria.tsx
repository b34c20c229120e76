import type { TaskStep } from "../api/generated";

export function Criteria({ step: { acceptance = [] } }: { step: Pick<TaskStep, "acceptance"> }) {
  return (
    acceptance.length > 0 && (
      <ul className="criteria hint">
        {[...new Set(acceptance)].map((criterion) => (
          <li key={criterion}>{criterion}</li>
        ))}
      </ul>
    )
  );
}
