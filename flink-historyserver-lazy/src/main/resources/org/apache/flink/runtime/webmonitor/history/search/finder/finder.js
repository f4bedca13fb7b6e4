// SPDX-License-Identifier: Apache-2.0

// The job finder: ties the filters, the URL and the server's answers together.

import * as api from './api.js';
import { Chart } from './chart.js';
import { byId, element, enable, onPress, refill } from './dom.js';
import { NONE, PAGE_SIZE, fromDay, isFiltered, parse, timeOf, toDay, toRequest, toUrl } from './filters.js';
import { capitalized, counted, dayOf, number } from './format.js';
import { searchUnreadable, watchStatus } from './status.js';
import { focusJob, showJobs } from './table.js';

/**
 * @import { Found, StateCounts } from './api.js'
 * @import { Filters } from './filters.js'
 */

const TYPING_MILLIS = 100;
const SLOW_MILLIS = 1000;
const USUAL_STATES = ['FINISHED', 'FAILED', 'CANCELED'];

const name = byId('name', HTMLInputElement);
const type = byId('type', HTMLSelectElement);
const from = byId('from', HTMLInputElement);
const to = byId('to', HTMLInputElement);
const clear = byId('clear', HTMLButtonElement);
const previous = byId('previous', HTMLButtonElement);
const next = byId('next', HTMLButtonElement);
const results = byId('results', HTMLElement);
const count = byId('count', HTMLElement);
const error = byId('error', HTMLElement);
const empty = byId('empty', HTMLElement);
const paging = byId('paging', HTMLElement);
const chart = new Chart(filter);

let filters = parse(location.search);
let typing = 0;

/** @type {AbortController | null} */
let running = null;

/** The filters and the answer that the page shows. */
let drawn = '';

/**
 * Changes some filters. Each change is a step for the Back button, unless it refines the last.
 *
 * @param {Partial<Filters>} change
 * @param {boolean} isRefinement
 */
function filter(change, isRefinement = false) {
  clearTimeout(typing);
  const before = toUrl(filters);
  filters = { ...filters, name: name.value, page: 1, ...change };
  if (toUrl(filters) !== before) {
    history[isRefinement ? 'replaceState' : 'pushState'](null, '', toUrl(filters));
  }
  showFilters();
  return search();
}

function showFilters() {
  if (name.value !== filters.name) {
    name.value = filters.name;
  }
  if (![...type.options].some((option) => option.value === filters.type)) {
    type.add(new Option(capitalized(filters.type), filters.type));
  }
  type.value = filters.type;
  showDay(from, filters.from);
  showDay(to, filters.to);
  enable(clear, isFiltered(filters));
  searchUnreadable(filters.name.trim());
}

/**
 * @param {HTMLInputElement} input
 * @param {string} time
 */
function showDay(input, time) {
  const day = Number.isNaN(timeOf(time)) ? '' : dayOf(timeOf(time));
  // Setting even the same value would wipe a date that is half typed.
  if (input.value !== day) {
    input.value = day;
  }
}

/**
 * @param {boolean} isRefresh whether nobody asked for it, so that it must not disturb
 * @returns {Promise<Found | null>} null if it failed, or a later search has taken its place
 */
async function search(isRefresh = false) {
  running?.abort();
  const mine = (running = new AbortController());
  results.setAttribute('aria-busy', String(!isRefresh));
  const slow = setTimeout(() => {
    if (!isRefresh) {
      count.textContent = filters.type ? 'Reading the jobs’ types from their archives…' : 'Searching…';
      drawn = '';
    }
  }, SLOW_MILLIS);
  try {
    const found = await api.search(toRequest(filters), mine.signal);
    if (running === mine) {
      show(found);
      return found;
    }
  } catch (failure) {
    if (running === mine && !isRefresh) {
      showFailure(api.messageOf(failure));
    }
  } finally {
    clearTimeout(slow);
    if (running === mine) {
      running = null;
      results.setAttribute('aria-busy', 'false');
    }
  }
  return null;
}

/** @param {Found} found */
function show(found) {
  const pages = Math.max(1, Math.ceil(found.total / PAGE_SIZE));
  if (filters.page > pages) {
    void filter({ page: pages }, true);
    return;
  }
  const content = JSON.stringify([filters, found]);
  if (content === drawn) {
    return;
  }
  drawn = content;
  error.hidden = true;
  count.textContent = counted(found.total, 'job');
  paging.hidden = pages === 1;
  byId('page', HTMLElement).textContent = `Page ${number(filters.page)} of ${number(pages)}`;
  enable(previous, filters.page > 1);
  enable(next, filters.page < pages);
  empty.hidden = found.total > 0;
  empty.textContent = isFiltered(filters) ? 'No job matches these filters.' : 'No job is listed yet.';
  showStates(found.states);
  chart.show(found.days, filters);
  showJobs(found.jobs, filters.name.trim());
}

/** @param {string} message */
function showFailure(message) {
  drawn = '';
  count.textContent = 'The search failed';
  error.textContent = message;
  error.hidden = false;
  paging.hidden = empty.hidden = true;
  showJobs([], '');
}

/** @param {StateCounts} counts */
function showStates(counts) {
  const states = new Set([...USUAL_STATES, ...Object.keys(counts), ...filters.states]);
  const buttons = [...states].map((state) => {
    const isOn = filters.states.includes(state);
    const button = element(
      'button',
      { type: 'button', 'data-state': state, 'data-key': state, 'aria-pressed': String(isOn) },
      `${capitalized(state)} ${number(counts[state] ?? 0)}`,
    );
    onPress(button, () => {
      const others = filters.states.filter((other) => other !== state);
      void filter({ states: others.length < filters.states.length ? others : [...others, state] });
    });
    return button;
  });
  refill(byId('states', HTMLElement), buttons);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !(target instanceof Element)) {
    return;
  }
  const isInTable = target.closest('#jobs') !== null && target.tagName !== 'PRE';
  if (key === '/' && !(target instanceof HTMLInputElement)) {
    name.focus();
    name.select();
  } else if (key === 'ArrowDown' && (target === name || isInTable)) {
    focusJob(1);
  } else if (key === 'ArrowUp' && isInTable) {
    if (!focusJob(-1)) {
      name.focus();
    }
  } else if (key === 'Enter' && target === name) {
    void openIfOnlyMatch();
  } else {
    return;
  }
  event.preventDefault();
}

async function openIfOnlyMatch() {
  const found = await filter({}, filters.name !== '');
  if (found?.total === 1 && found.jobs[0]) {
    location.assign(api.pageOf(found.jobs[0], 'overview'));
  }
}

name.addEventListener('input', () => {
  clearTimeout(typing);
  typing = setTimeout(() => filter({}, filters.name !== ''), TYPING_MILLIS);
});
type.addEventListener('change', () => filter({ type: type.value }));
from.addEventListener('change', () => filter({ from: fromDay(from.value) }, filters.from !== ''));
to.addEventListener('change', () => filter({ to: toDay(to.value) }, filters.to !== ''));
onPress(clear, () => filter(NONE));
onPress(previous, () => filter({ page: Math.max(1, filters.page - 1) }));
onPress(next, () => filter({ page: filters.page + 1 }));
byId('filters', HTMLFormElement).addEventListener('submit', (event) => event.preventDefault());
document.addEventListener('keydown', onKey);
window.addEventListener('popstate', () => {
  clearTimeout(typing);
  filters = parse(location.search);
  showFilters();
  void search();
});

showFilters();
void search();
void watchStatus(() => running ?? search(true));
