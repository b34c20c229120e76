export const settingsParts = [
  "agents",
  "budgets",
  "guards",
  "prices",
  "teams",
  "project",
  "storage",
  "appearance",
] as const;
