// SPDX-License-Identifier: Apache-2.0

// The table of jobs. Each job is a <tbody>: its row, and any notes beneath it.

import { pageOf } from './api.js';
import { notesFor } from './details.js';
import { byId, element } from './dom.js';
import { capitalized, dateTime, duration } from './format.js';
import { featureLinks } from './links.js';

/** @import { Job } from './api.js' */

/** A SQL job's name can be its whole statement. */
const LONGEST_NAME = 1000;

const table = byId('jobs', HTMLTableElement);

/**
 * The jobs in view, by their JSON. One that stays keeps its elements, and so its focus and its open
 * stack trace.
 *
 * @type {Map<string, HTMLElement>}
 */
let shown = new Map();

/**
 * @param {Job[]} jobs
 * @param {string} searched the text to mark in their names
 */
export function showJobs(jobs, searched) {
  /** @type {Map<string, HTMLElement>} */
  const wanted = new Map();
  for (const job of jobs) {
    const key = JSON.stringify({ ...job, type: null });
    const body = shown.get(key) ?? bodyOf(job);
    body.querySelector('.name')?.replaceChildren(...marked(job.name || '(no name)', searched));
    const type = job.type && job.type !== 'UNKNOWN' ? capitalized(job.type) : '–';
    body.querySelector('.type-column')?.replaceChildren(type);
    wanted.set(key, body);
  }
  shown.forEach((body, key) => wanted.has(key) || body.remove());
  [...wanted.values()].forEach((body, index) => {
    if (table.tBodies[index] !== body) {
      table.insertBefore(body, table.tBodies[index] ?? null);
    }
  });
  shown = wanted;
  table.hidden = jobs.length === 0;
  spanNotes();
}

/** A narrow window hides columns, which a cell must then not span. */
function spanNotes() {
  const columns = [...table.querySelectorAll('th')].filter((heading) => heading.offsetWidth > 0).length;
  table.querySelectorAll('.notes td').forEach((cell) => cell.setAttribute('colspan', String(columns)));
}

window.addEventListener('resize', spanNotes);

/**
 * @param {string} name
 * @param {string} searched
 */
function marked(name, searched) {
  const text = name.slice(0, LONGEST_NAME);
  const match = searched ? new RegExp(searched.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu').exec(text) : null;
  return match
    ? [text.slice(0, match.index), element('mark', {}, match[0]), text.slice(match.index + match[0].length)]
    : [text];
}

/** @param {Job} job */
function bodyOf(job) {
  const link = element('a', { class: 'name', href: pageOf(job, 'overview'), title: job.name.slice(0, LONGEST_NAME) });
  const row = element(
    'tr',
    { class: 'job' },
    element('td', {}, link, ...featureLinks('job-link', job.jid)),
    element('td', {}, element('span', { class: 'tag', 'data-state': job.state }, job.state)),
    element('td', { class: 'type-column' }),
    element('td', { title: `Started ${dateTime(job['start-time'])}` }, dateTime(job['end-time'])),
    element('td', { class: 'duration-column' }, duration(job.duration)),
    element('td', { class: 'id-column' }, job.jid),
  );
  row.addEventListener('click', (event) => {
    // The id is there to be copied, so a click on it opens nothing.
    const isTaken = event.target instanceof Element && event.target.closest('a, .id-column');
    if (!isTaken && !window.getSelection()?.toString()) {
      window.open(link.href, event.ctrlKey || event.metaKey ? '_blank' : '_self');
    }
  });
  const notes = notesFor(job);
  return element('tbody', {}, row, ...(notes ? [element('tr', { class: 'notes' }, notes)] : []));
}

/**
 * Moves the focus up or down the jobs, or to the first if it is on none.
 *
 * @param {number} step
 * @returns {boolean} whether there was a job to move to
 */
export function focusJob(step) {
  const at = [...table.tBodies].findIndex((body) => body.contains(document.activeElement));
  const link = table.tBodies[at + step]?.querySelector('a');
  link?.focus();
  return Boolean(link);
}
