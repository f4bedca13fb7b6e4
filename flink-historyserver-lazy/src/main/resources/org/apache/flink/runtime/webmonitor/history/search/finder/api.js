// SPDX-License-Identifier: Apache-2.0

// The server's routes. Every URL is relative, so the page works under a proxy's sub-path.

/**
 * @typedef {Record<string, number>} StateCounts
 *
 * @typedef {{
 *   jid: string, name: string, state: string, type: string | null,
 *   'start-time': number, 'end-time': number, duration: number,
 *   'summary-only': boolean, unreadable: string | null
 * }} Job
 *
 * @typedef {{total: number, jobs: Job[], states: StateCounts, days: Record<string, StateCounts>}} Found
 *
 * @typedef {{url?: string, error?: string}} Log
 *
 * @typedef {{
 *   cause: string, stacktrace: string,
 *   task: string | null, endpoint: string | null, 'taskmanager-id': string | null
 * }} RootException
 *
 * @typedef {{
 *   exception?: RootException, 'summary-only'?: string, 'taskmanager-log'?: Log, 'jobmanager-log': Log
 * }} Details
 *
 * @typedef {{folder: string, archive: string, id: string, cause: string}} Unreadable
 *
 * @typedef {{discovered: number, listed: number, loaded: number, failed: number}} Counts
 *
 * @typedef {{
 *   jobs: Counts, applications: Counts, ready: boolean, mode: string, 'pending-loads': number,
 *   storage: {type: string}, folders: {name: string, error: string | null}[], failures: Unreadable[]
 * }} Status
 */

/**
 * @param {string} path
 * @param {AbortSignal | null} signal
 * @returns {Promise<unknown>} rejected with words that are fit to show
 */
export async function get(path, signal = null) {
  const answer = await fetch(path, { signal }).catch((/** @type {unknown} */ cause) => {
    throw new Error('The server does not answer.', { cause });
  });
  // A proxy's own error page is not JSON.
  const body = await answer.json().catch(() => null);
  if (!answer.ok || body === null) {
    throw new Error(body?.errors?.[0] ?? `The server's answer (status ${answer.status}) is not what was expected.`);
  }
  return body;
}

/** The browser's zone by name and, for a server that does not know the name, by offset. */
function zone() {
  const minutes = -new Date().getTimezoneOffset();
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${Intl.DateTimeFormat().resolvedOptions().timeZone},${minutes < 0 ? '-' : '+'}${offset}`;
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export const search = (query, signal) =>
  /** @type {Promise<Found>} */ (get(`jobs?${query}&zone=${encodeURIComponent(zone())}`, signal));

/** @param {Job} job */
export const details = (job) => /** @type {Promise<Details>} */ (get(`jobs/${job.jid}`));

export const status = () => /** @type {Promise<Status>} */ (get('status'));

/**
 * @param {Job} job
 * @param {string} tab
 */
export const pageOf = (job, tab) => `../#/job/completed/${job.jid}/${tab}`;

/** @param {unknown} failure */
export const messageOf = (failure) => (failure instanceof Error ? failure.message : String(failure));
