// SPDX-License-Identifier: Apache-2.0

// The filters, and their form in the page's URL.

import { endOf, startOf } from './format.js';

export const PAGE_SIZE = 25;

/**
 * Times are kept as the URL has them, so that the server can name one that is wrong.
 *
 * @typedef {{name: string, states: string[], type: string, from: string, to: string, page: number}} Filters
 */

/** @type {Readonly<Filters>} */
export const NONE = { name: '', states: [], type: '', from: '', to: '', page: 1 };

/**
 * A day goes into the URL as instants, so that a shared search finds the same jobs in any zone.
 *
 * @param {string} day such as 2025-03-01, or nothing
 * @param {(day: string) => number} edge
 */
function instant(day, edge) {
  const time = /^\d{4}-\d\d-\d\d$/.test(day) ? edge(day) : NaN;
  return Number.isNaN(time) ? day : new Date(time).toISOString().replace('.000Z', 'Z');
}

/** @param {string} day */
export const fromDay = (day) => instant(day, startOf);

/** @param {string} day */
export const toDay = (day) => instant(day, endOf);

/**
 * @param {string} text a filter's `from` or `to`
 * @returns {number} epoch milliseconds, as the server reads them, or NaN
 */
export function timeOf(text) {
  if (/^-?\d+$/.test(text)) {
    return Number(text);
  }
  return Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text.replace(' ', '+'));
}

/**
 * @param {string} search the query of the page's URL
 * @returns {Filters}
 */
export function parse(search) {
  const query = new URLSearchParams(search);
  /** @param {string} name */
  const text = (name) => query.get(name) ?? '';
  return {
    name: text('name'),
    states: text('state').toUpperCase().split(',').map((state) => state.trim()).filter(Boolean),
    type: text('type').toUpperCase(),
    from: fromDay(text('from')),
    to: toDay(text('to')),
    page: /^[1-9]\d{0,6}$/.test(text('page')) ? Number(text('page')) : 1,
  };
}

/** @param {Filters} filters */
function criteria({ name, states, type, from, to }) {
  const all = Object.entries({ name, state: states.join(','), type, from, to });
  return new URLSearchParams(all.filter(([, value]) => value));
}

/** @param {Filters} filters */
export const isFiltered = (filters) => criteria(filters).toString() !== '';

/** @param {Filters} filters */
export function toUrl(filters) {
  const query = criteria(filters);
  if (filters.page > 1) {
    query.set('page', String(filters.page));
  }
  const readable = query.toString().replaceAll('%3A', ':').replaceAll('%2C', ',');
  return readable ? `./?${readable}` : './';
}

/** @param {Filters} filters */
export function toRequest(filters) {
  const query = criteria(filters);
  query.set('limit', String(PAGE_SIZE));
  query.set('offset', String((filters.page - 1) * PAGE_SIZE));
  return query;
}
