export const settingsParts = ["agents", "budgets", "guards", "prices", "project", "storage", "appearance"] as const;
