type Place = { experiment: string; version: number };

export function versionPage({ experiment, version }: Place): string {
  return `/experiments/${experiment}?version=${version}`;
}

export function recordPage(digest: string): string {
  return `/records/${digest.replace("sha256:", "")}`;
}

export function versionApi({ experiment, version }: Place, action?: string): string {
  return `experiments/${experiment}${action ? `/${action}` : ""}?version=${version}`;
}

export function recordApi(digest: string, part?: string): string {
  return `${recordPage(digest).slice(1)}${part ? `/${part}` : ""}`;
}
