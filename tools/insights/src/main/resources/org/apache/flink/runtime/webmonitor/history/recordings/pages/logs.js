// SPDX-License-Identifier: Apache-2.0

// The log viewer. All of its state is in the URL: job, process, q, level, whole, and line or at.

import { get, messageOf } from './api.js';
import { byId, element } from './dom.js';
import { dateTime, number } from './format.js';
import { featureLinks } from './links.js';
import { followArrowKeys, lineElement, makeTabStop } from './log-lines.js';

/**
 * @typedef {{process: string, role: string, id: string, 'start-time': number, threw: boolean}} Log
 *
 * @typedef {{logs: Log[], job: {'run-id': string, name: string, state: string}}} Logs
 *
 * @typedef {{
 *   lines: import('./log-lines.js').Line[], previous: number | null, next: number | null,
 *   focus: number | null, 'kept-from': number | null, size: number, searched: number
 * }} Page
 */

/** The page drops the lines at its other end beyond this many. */
const MAX_LINES = 5000;

const controls = byId('log-controls', HTMLFormElement);
const processes = byId('log-process', HTMLSelectElement);
const search = byId('log-search', HTMLInputElement);
const level = byId('log-level', HTMLSelectElement);
const whole = byId('log-whole', HTMLInputElement);
const places = byId('log-places', HTMLElement);
const card = byId('log', HTMLElement);
const lines = byId('log-lines', HTMLElement);
const earlier = byId('log-earlier', HTMLButtonElement);
const later = byId('log-later', HTMLButtonElement);

/** @type {Logs | null} */
let known = null;
let loading = new AbortController();

/** @type {{before: number | null, from: number | null}} */
const more = { before: null, from: null };

const parameters = () => new URLSearchParams(location.search);

/** @param {string} name */
const parameter = (name) => parameters().get(name) ?? '';

/** @param {Record<string, string>} changes an empty value removes its parameter */
function link(changes) {
  const query = parameters();
  for (const [name, value] of Object.entries({ line: '', at: '', ...changes })) {
    if (value === '') {
      query.delete(name);
    } else {
      query.set(name, value);
    }
  }
  return `?${query}`;
}

/**
 * @param {'log-status' | 'log-error'} id
 * @param {string} text
 */
function say(id, text) {
  const notice = byId(id, HTMLElement);
  notice.textContent = text;
  notice.hidden = text === '';
}

/**
 * @param {Record<string, string>} place
 * @param {string} suffix
 */
function logUrl(place, suffix) {
  const query = new URLSearchParams(place);
  if (whole.checked) {
    query.set('whole', 'true');
  }
  return `api/jobs/${known?.job['run-id']}/logs/${encodeURIComponent(processes.value)}${suffix}?${query}`;
}

/**
 * Fetches a page. A search through a large log takes several, so it goes on until one has lines.
 *
 * @param {Record<string, string>} place
 * @param {AbortSignal} signal
 */
async function fetchPage(place, signal) {
  const filters = { q: parameter('q'), level: parameter('level') };
  const goesBack = 'before' in place || place.at === 'end';
  let page = /** @type {Page} */ (await get(logUrl({ ...filters, ...place }, '/lines'), signal));
  const { previous, next } = page;
  let searched = page.searched;
  while (page.lines.length === 0 && (goesBack ? page.previous : page.next) !== null) {
    say('log-status', `Searching… ${Math.floor((100 * searched) / page.size)}% of the log has no such line.`);
    const onward = { [goesBack ? 'before' : 'from']: String(goesBack ? page.previous : page.next) };
    page = /** @type {Page} */ (await get(logUrl({ ...filters, ...onward }, '/lines'), signal));
    searched += page.searched;
  }
  return goesBack ? { ...page, next } : { ...page, previous };
}

/** @param {Page} page */
const draw = (page) =>
  page.lines.map((line) => {
    const href = link({ process: processes.value, q: '', level: '', line: String(line.number) });
    return lineElement(line, href, parameter('q'));
  });

/** @param {Page} page */
function showEnds(page) {
  earlier.hidden = more.before === null;
  later.hidden = more.from === null;
  card.hidden = earlier.hidden && later.hidden && !lines.hasChildNodes();
  lines.style.setProperty('--digits', String(lines.lastElementChild?.getAttribute('data-line')?.length ?? 1));
  const notes = [];
  if (card.hidden) {
    notes.push(page.size === 0 ? "Nothing is kept of this log from the job's time." : 'No line matches.');
  }
  if (page['kept-from'] !== null && earlier.hidden) {
    notes.push(`The lines before ${number(page['kept-from'])} were dropped, as the log outgrew its size limit.`);
  }
  if (parameter('line') !== '' && !lines.querySelector(`[data-line="${CSS.escape(parameter('line'))}"]`) && page.focus === null) {
    notes.push(`Line ${parameter('line')} is not in this part of the log.`);
  }
  say('log-status', notes.join(' '));
}

/**
 * Runs one load at a time, and shows its failure.
 *
 * @param {(signal: AbortSignal) => Promise<void>} load
 */
async function run(load) {
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  say('log-error', '');
  card.setAttribute('aria-busy', 'true');
  try {
    await load(signal);
  } catch (failure) {
    if (!signal.aborted) {
      say('log-status', '');
      say('log-error', messageOf(failure));
    }
  }
  card.setAttribute('aria-busy', String(signal.aborted));
}

/** @param {Logs} logs */
function showJob({ job, logs }) {
  document.title = `Logs of ${job.name} · Flink HistoryServer`;
  const name = element('a', { href: `../#/job/completed/${job['run-id']}/overview` }, job.name);
  const state = element('span', { class: 'tag', 'data-state': job.state }, job.state);
  byId('log-job', HTMLElement).replaceChildren('Logs of ', name, state);
  processes.replaceChildren(
    ...logs.map((log) => {
      const isRepeated = logs.some((other) => other !== log && other.id === log.id);
      const notes = [log.threw ? ' (threw)' : '', isRepeated ? `, started ${dateTime(log['start-time'])}` : ''];
      const role = log.role === 'jobmanager' ? 'JobManager' : 'TaskManager';
      return element('option', { value: log.process }, `${role} ${log.id}${notes.join('')}`);
    }),
  );
  controls.hidden = logs.length === 0;
}

/**
 * @param {Logs} logs
 * @returns {Log | undefined} the one that the URL names, else the one that threw, else the last JobManager
 */
function chosenLog({ logs }) {
  const name = parameter('process') || (logs.find((log) => log.threw)?.process ?? 'jobmanager');
  const named = logs.filter((log) => [log.process, log.id, log.role].includes(name)).at(-1);
  return named ?? (parameter('process') === '' ? logs[0] : undefined);
}

/**
 * @param {Logs} logs
 * @param {Log} log
 * @returns {Record<string, string>}
 */
function firstPlace({ job }, log) {
  if (parameter('line') !== '') {
    return { line: parameter('line') };
  }
  if (parameter('at') !== '' || parameter('q') !== '' || parameter('level') !== '') {
    return { at: parameter('at') || 'start' };
  }
  if (job.state === 'FAILED' && (log.threw || log.role === 'jobmanager')) {
    return { at: 'exception' };
  }
  return { at: ['FAILED', 'SUSPENDED'].includes(job.state) ? 'end' : 'start' };
}

/** @param {Logs} logs */
function showPlaces({ job }) {
  const exception = element('a', { href: link({ at: 'exception', q: '', level: '' }) }, 'Exception');
  places.replaceChildren(
    element('a', { href: link({ at: 'start' }) }, 'Start'),
    ...(job.state === 'FAILED' ? [exception] : []),
    element('a', { href: link({ at: 'end' }) }, 'End'),
    element('a', { href: logUrl({}, ''), download: `${processes.value}.log` }, 'Download'),
    ...featureLinks('job-link', job['run-id']),
  );
}

/** @param {Element | null} line */
function makeCurrent(line) {
  lines.querySelector('[aria-current]')?.removeAttribute('aria-current');
  line?.setAttribute('aria-current', 'true');
  makeTabStop(lines, line ?? lines.firstElementChild);
}

/** @param {AbortSignal} signal */
async function show(signal) {
  if (known === null) {
    if (parameter('job') === '') {
      throw new Error('The address names no job. Open the logs from a job in the finder.');
    }
    known = /** @type {Logs} */ (await get(`api/jobs/${encodeURIComponent(parameter('job'))}/logs`, signal));
    showJob(known);
  }
  const log = chosenLog(known);
  processes.value = log?.process ?? '';
  search.value = parameter('q');
  level.value = parameter('level').toUpperCase();
  whole.checked = parameter('whole') === 'true';
  try {
    if (!log) {
      const none = 'this job. Its cluster did not run the recorder, or they have expired';
      say('log-status', `There are no recorded logs of ${known.logs.length === 0 ? none : parameter('process')}.`);
      card.hidden = true;
      return;
    }
    showPlaces(known);
    const place = firstPlace(known, log);
    const page = await fetchPage(place, signal);
    lines.replaceChildren(...draw(page));
    Object.assign(more, { before: page.previous, from: page.next });
    showEnds(page);
    const focused = lines.querySelector(`[data-line="${page.focus}"]`);
    makeCurrent(focused);
    if (focused) {
      focused.scrollIntoView();
    } else {
      scrollTo(0, place.at === 'start' ? 0 : document.body.scrollHeight);
    }
  } catch (failure) {
    // The lines of another process must not stay under this one's name.
    card.hidden ||= !signal.aborted;
    throw failure;
  }
}

/**
 * @param {'before' | 'from'} side
 * @param {AbortSignal} signal
 */
async function extend(side, signal) {
  const page = await fetchPage({ [side]: String(more[side]) }, signal);
  const anchor = side === 'before' ? lines.firstElementChild : lines.lastElementChild;
  const top = anchor?.getBoundingClientRect().top ?? 0;
  if (side === 'before') {
    lines.prepend(...draw(page));
    more.before = page.previous;
    while (lines.childElementCount > MAX_LINES) {
      more.from = Number(lines.lastElementChild?.getAttribute('data-line'));
      lines.lastElementChild?.remove();
    }
  } else {
    lines.append(...draw(page));
    more.from = page.next;
    while (lines.childElementCount > MAX_LINES) {
      lines.firstElementChild?.remove();
      more.before = Number(lines.firstElementChild?.getAttribute('data-line'));
    }
  }
  showEnds(page);
  scrollBy(0, (anchor?.getBoundingClientRect().top ?? 0) - top);
  // The button has left the view, or the page.
  makeTabStop(lines, anchor)?.focus({ preventScroll: true });
}

/** @param {string} href */
function go(href) {
  if (href !== location.search) {
    history.pushState(null, '', href);
  }
  void run(show);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const target = event.target instanceof Element ? event.target.closest('a[href^="?"]') : null;
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) {
    return;
  }
  event.preventDefault();
  const href = target.getAttribute('href') ?? '';
  const line = target.closest('.line');
  if (line && parameter('q') === '' && parameter('level') === '') {
    history.pushState(null, '', href);
    makeCurrent(line);
  } else {
    go(href);
  }
}

const applyFilters = () =>
  go(link({ process: processes.value, q: search.value.trim(), level: level.value, whole: whole.checked ? 'true' : '' }));

controls.addEventListener('submit', (event) => {
  event.preventDefault();
  applyFilters();
});
for (const control of [processes, level, whole]) {
  control.addEventListener('change', applyFilters);
}
search.addEventListener('input', () => {
  if (search.value === '') {
    applyFilters();
  }
});
places.addEventListener('click', followLink);
lines.addEventListener('click', followLink);
earlier.addEventListener('click', () => void run((signal) => extend('before', signal)));
later.addEventListener('click', () => void run((signal) => extend('from', signal)));
followArrowKeys(lines);
document.addEventListener('keydown', (event) => {
  if (event.key === '/' && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener('popstate', () => void run(show));
history.scrollRestoration = 'manual';
void run(show);
