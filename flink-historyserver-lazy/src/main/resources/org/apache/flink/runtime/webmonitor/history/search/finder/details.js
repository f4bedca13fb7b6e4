// SPDX-License-Identifier: Apache-2.0

// The notes under a job's row: its root exception with the logs, and why it is a summary or unreadable.

import * as api from './api.js';
import { element } from './dom.js';
import { featureLinks } from './links.js';

/** @import { Details, Job, Log, RootException } from './api.js' */

/** Asking for details makes the server load the job, so only a few are asked for at once. */
const AT_ONCE = 2;

/** Rows that only flash by while someone types are not worth a load. */
const SETTLE_MILLIS = 150;

/** @type {{job: Job, cell: HTMLElement}[]} */
const waiting = [];
let running = 0;

/**
 * Returns the cell for a job's notes, which fills itself, or null if there is nothing to note.
 *
 * @param {Job} job
 */
export function notesFor(job) {
  const cell = element('td', {});
  if (job.unreadable) {
    cell.append(note('Unreadable', job.unreadable));
  } else if (job.state === 'FAILED' || job['summary-only']) {
    cell.append(...(job['summary-only'] ? [note('Summary only', '')] : []));
    cell.append(...(job.state === 'FAILED' ? [failureSaying('Reading the exception…')] : []));
    setTimeout(() => request(job, cell), SETTLE_MILLIS);
  } else {
    return null;
  }
  return cell;
}

/**
 * @param {Job} job
 * @param {HTMLElement} cell
 */
function request(job, cell) {
  waiting.push({ job, cell });
  void work();
}

async function work() {
  if (running === AT_ONCE) {
    return;
  }
  running++;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    if (next.cell.isConnected) {
      await fill(next.job, next.cell);
    }
  }
  running--;
}

/**
 * @param {Job} job
 * @param {HTMLElement} cell
 */
async function fill(job, cell) {
  try {
    const details = await api.details(job);
    const reason = details['summary-only'] ?? 'It is in the folder of summaries.';
    cell.replaceChildren(...(job['summary-only'] ? [note('Summary only', reason)] : []));
    cell.append(...(job.state === 'FAILED' ? [failure(job, details)] : []));
  } catch (error) {
    const again = element('a', { href: '' }, 'Try again');
    again.addEventListener('click', (event) => {
      event.preventDefault();
      request(job, cell);
    });
    const problem = note('Unreadable', `${api.messageOf(error)} `);
    problem.append(again);
    cell.replaceChildren(problem);
  }
}

/**
 * @param {string} tag
 * @param {string} reason
 */
function note(tag, reason) {
  return element('p', { class: 'muted' }, element('span', { class: 'tag' }, tag), reason);
}

/** @param {string} text */
function failureSaying(text) {
  return element('div', { class: 'failure' }, element('span', { class: 'muted' }, text));
}

/**
 * @param {Job} job
 * @param {Details} details
 */
function failure(job, details) {
  const box = details.exception
    ? element('div', { class: 'failure' }, stackTrace(job, details.exception, details))
    : failureSaying('The archive holds no exception.');
  box.append(...link('TaskManager log', details['taskmanager-log']), ...link('JobManager log', details['jobmanager-log']));
  return box;
}

/**
 * @param {Job} job
 * @param {RootException} exception
 * @param {Details} details
 */
function stackTrace(job, exception, details) {
  const noLink = exception['taskmanager-id']
    ? details['taskmanager-log']?.error
    : 'The archive names no TaskManager for this exception.';
  const facts = Object.entries({
    Task: exception.task,
    TaskManager: [exception['taskmanager-id'], exception.endpoint].filter(Boolean).join(' at '),
    'No TaskManager log': noLink,
  }).filter(([, value]) => value);
  const causeAt = exception.stacktrace.lastIndexOf('\nCaused by: ') + 1;
  const cause = element('span', {}, exception.stacktrace.slice(causeAt));
  const trace = element('pre', { tabindex: '0' }, exception.stacktrace.slice(0, causeAt), cause);
  const panel = element(
    'details',
    {},
    element('summary', {}, exception.cause),
    ...facts.map(([name, value]) => element('p', {}, element('span', { class: 'muted' }, `${name}: `), value ?? '')),
    trace,
    element(
      'p',
      { class: 'links' },
      element('a', { href: api.pageOf(job, 'exceptions') }, 'All exceptions of the job'),
      ...featureLinks('failure-link', job.jid),
    ),
  );
  // The frames above the innermost cause are mostly Flink's own.
  panel.addEventListener('toggle', () => trace.scrollTo({ top: cause.offsetTop - 4 }));
  return panel;
}

/**
 * @param {string} text
 * @param {Log | undefined} log
 */
function link(text, log) {
  const href = log?.url && (/^https?:/i.test(log.url) ? log.url : `../${log.url}`);
  return href ? [element('a', { href, target: '_blank', rel: 'noopener noreferrer' }, text)] : [];
}
