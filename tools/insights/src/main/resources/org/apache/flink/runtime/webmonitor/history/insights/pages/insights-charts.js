// SPDX-License-Identifier: Apache-2.0

// Small charts of plain elements. Sizes are set through the DOM, as the page may have no inline style.

import { element } from './dom.js';

/**
 * @param {number} part
 * @param {number} whole
 */
const percent = (part, whole) => `${Math.min(100, Math.max(0, (100 * part) / Math.max(1, whole)))}%`;

/**
 * @typedef {{value: number, state: string, label?: string, href?: string, mark?: string}} Column
 *
 * @param {'small' | 'large'} size
 * @param {string} label
 * @param {Column[]} columns from left to right
 */
export function columnChart(size, label, columns) {
  const highest = Math.max(...columns.map((column) => column.value));
  return element('div', { class: `columns ${size}`, role: size === 'small' ? 'img' : 'group', 'aria-label': label },
    ...columns.map((column) => {
      const bar = element('span', { 'data-state': column.state });
      bar.style.height = percent(column.value, highest);
      bar.hidden = column.value === 0 && !column.href;
      const title = column.label ?? label;
      // The table below a chart has the same links, so the keyboard skips these.
      return column.href
        ? element('a', { href: column.href, title, 'aria-label': title, tabindex: '-1', 'data-mark': column.mark ?? '' }, bar)
        : element('span', { title }, bar);
    }));
}

/**
 * A bar on a track that stands for `whole`.
 *
 * @param {string} state which gives its colour
 * @param {number} start
 * @param {number} length
 * @param {number} whole
 */
export function track(state, start, length, whole) {
  const bar = element('span', { 'data-state': state });
  bar.style.marginLeft = percent(Math.min(start, whole * 0.995), whole);
  bar.style.width = percent(Math.min(length, whole - start), whole);
  return element('div', { class: 'track', 'aria-hidden': 'true' }, bar);
}

/** @param {string[]} labels spread from one end to the other */
export const axis = (...labels) => element('div', { class: 'axis' }, ...labels.map((label) => element('span', {}, label)));
