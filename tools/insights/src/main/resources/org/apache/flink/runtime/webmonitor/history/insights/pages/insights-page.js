// SPDX-License-Identifier: Apache-2.0

// What the insights pages share: their state in the URL, and fetching until an answer is complete.

import { get, messageOf } from './api.js';
import { byId, element, refill } from './dom.js';
import { fromDay, timeOf, toDay } from './filters.js';
import { capitalized, counted, dayOf, number } from './format.js';

/**
 * @typedef {{
 *   jid: string, name: string, state: string, 'start-time': number, 'end-time': number, duration: number | null
 * }} Run
 *
 * @typedef {{pending?: number, unreadable?: number, scanning?: boolean}} Progress
 */

const SEARCH = ['cause', 'pipeline', 'name', 'source', 'state', 'type', 'from', 'to'];
const POLL_MILLIS = 500;
const RETRY_MILLIS = 10_000;

const query = new URLSearchParams(location.search);

/** @param {string} name */
export const parameter = (name) => query.get(name)?.trim() ?? '';

const page = /^[1-9]\d{0,5}$/.test(parameter('page')) ? Number(parameter('page')) : 1;

/**
 * @param {string} file
 * @param {Record<string, string>} parameters of which the empty ones are left out
 */
export function urlOf(file, parameters) {
  const text = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return text ? `${file}?${text}` : file;
}

/** Returns the search in the page's URL. A day there means that day in the browser's zone. */
export const search = () => ({
  ...Object.fromEntries(SEARCH.map((name) => [name, parameter(name)])),
  from: fromDay(parameter('from')),
  to: toDay(parameter('to')),
});

/**
 * Returns the request for the current page of a list, or of the item that the URL names.
 *
 * @param {string} list
 * @param {number} size
 */
export function listRequest(list, size) {
  const item = parameter('id') && `/${encodeURIComponent(parameter('id'))}`;
  return urlOf(`api/${list}${item}`, { ...search(), limit: String(size), offset: String((page - 1) * size) });
}

/**
 * Fills the search form from the URL. Sending it opens a new URL, so Back and sharing just work.
 *
 * @param {string} file
 */
export function connectForm(file) {
  const form = byId('search', HTMLFormElement);
  const inputs = [...form.querySelectorAll('input')];
  for (const input of inputs) {
    const value = parameter(input.name);
    const isInstant = input.type === 'date' && !/^\d{4}-\d\d-\d\d$/.test(value) && timeOf(value) > 0;
    input.defaultValue = isInstant ? dayOf(timeOf(value)) : value;
  }
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const typed = Object.fromEntries(inputs.map((input) => [input.name, input.value.trim()]));
    const days = { from: fromDay(typed.from ?? ''), to: toDay(typed.to ?? '') };
    location.assign(urlOf(file, { id: parameter('id'), ...search(), ...typed, ...days }));
  });
}

/** @param {unknown} failure */
export function showError(failure) {
  const error = byId('error', HTMLElement);
  const message = messageOf(failure);
  error.textContent = message === 'File not found.' ? 'There is no such job.' : message;
  error.hidden = false;
  byId('reading', HTMLElement).hidden = true;
}

/** @param {Progress} answer */
function describeProgress({ pending = 0, unreadable = 0, scanning = false }) {
  return [
    scanning ? 'The archive folders are still being scanned.' : '',
    pending ? `Reading ${counted(pending, 'more job')}…` : '',
    unreadable ? `${counted(unreadable, 'archive')} could not be read, so this may be incomplete.` : '',
  ].join(' ').trim();
}

/**
 * Shows an answer, and shows it again as the server reads more.
 *
 * @template {object} T
 * @param {string} path
 * @param {(answer: T) => Node[]} render
 */
export async function show(path, render) {
  const reading = byId('reading', HTMLElement);
  let shown = '';
  try {
    for (;;) {
      const answer = /** @type {T & Progress} */ (await get(path));
      if (shown !== JSON.stringify(answer)) {
        shown = JSON.stringify(answer);
        refill(byId('content', HTMLElement), render(answer));
      }
      reading.textContent = describeProgress(answer);
      reading.hidden = !reading.textContent;
      if (reading.hidden) {
        return;
      }
      await new Promise((wake) => setTimeout(wake, answer.pending || answer.scanning ? POLL_MILLIS : RETRY_MILLIS));
    }
  } catch (failure) {
    showError(failure);
  }
}

/**
 * A link that keeps the focus when the page is drawn again.
 *
 * @param {string} href
 * @param {(Node | string)[]} children
 */
export const link = (href, ...children) => element('a', { href, 'data-key': href }, ...children);

/** @param {string} jobId */
export const reportUrl = (jobId) => urlOf('report.html', { job: jobId });

/** @param {string} state */
export const stateTag = (state) => element('span', { class: 'tag', 'data-state': state }, capitalized(state));

/**
 * @param {string} title
 * @param {(Node | string)[]} children
 */
export const card = (title, ...children) => element('section', { class: 'card' }, element('h2', {}, title), ...children);

/** @param {(Node | string)[]} children */
export const note = (...children) => element('p', { class: 'muted' }, ...children);

/** @param {[string, Node | string | null][]} pairs of which those without a value are left out */
export function facts(pairs) {
  return element('dl', { class: 'facts' }, ...pairs.flatMap(([name, value]) =>
    value ? [element('div', {}, element('dt', {}, name), element('dd', {}, value))] : []));
}

/**
 * A table whose rows become labelled blocks on a phone.
 *
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
export function table(headings, rows) {
  const cells = (/** @type {(Node | string)[]} */ row) =>
    row.map((cell, column) => element('td', { 'data-label': headings[column] ?? '' }, cell));
  return element('table', { class: 'rows' },
    element('thead', {}, element('tr', {}, ...headings.map((heading) => element('th', { scope: 'col' }, heading)))),
    element('tbody', {}, ...rows.map((row) => element('tr', {}, ...cells(row)))));
}

/**
 * @param {string} file
 * @param {number} total
 * @param {number} size
 */
export function paging(file, total, size) {
  const last = Math.max(1, Math.ceil(total / size));
  const to = (/** @type {number} */ other) => urlOf(file, { id: parameter('id'), ...search(), page: String(other) });
  return page === 1 && last === 1 ? [] : [element('nav', { class: 'links paging', 'aria-label': 'Paging' },
    page > 1 ? link(to(Math.min(page - 1, last)), '‹ Previous') : '',
    element('span', { class: 'muted' }, `Page ${number(page)} of ${number(last)}`),
    page < last ? link(to(page + 1), 'Next ›') : '')];
}
