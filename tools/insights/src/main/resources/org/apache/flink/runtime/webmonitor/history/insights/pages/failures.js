// SPDX-License-Identifier: Apache-2.0

// The failed jobs by cause, and the jobs of one cause.

import { get } from './api.js';
import { element } from './dom.js';
import { counted, dateTime, number } from './format.js';
import { axis, columnChart, track } from './insights-charts.js';
import {
  card,
  connectForm,
  facts,
  link,
  listRequest,
  note,
  paging,
  parameter,
  reportUrl,
  search,
  show,
  showError,
  table,
  urlOf,
} from './insights-page.js';

/**
 * @typedef {{
 *   id: string, cause: string, signature: string, count: number, 'first-seen': number, 'last-seen': number,
 *   'latest-job': string, trend: number[], hosts: {host: string, count: number}[], 'total-hosts': number,
 *   pipelines: {id: string, name: string, source: string, count: number}[], 'total-pipelines': number
 * }} Group
 *
 * @typedef {import('./insights-page.js').Run & {cause: string, host: string | null}} FailedJob
 */

const FILE = 'failures.html';
const PAGE_SIZE = 25;

/**
 * Sets the exception's class apart from its message.
 *
 * @param {string} signature
 */
function cause(signature) {
  const [, prefix = '', type = '', rest = signature] = /^((?:[\w$]+\.)+)([\w$]+)(.*)$/s.exec(signature) ?? [];
  return [element('span', { class: 'muted' }, prefix), element('strong', {}, type), rest];
}

/**
 * @param {(Node | string)[]} names
 * @param {{count: number}[]} counts
 * @param {number} total
 * @param {number} most
 */
function counts(names, counts, total, most) {
  const shown = names
    .slice(0, most)
    .map((name, index) => element('span', { class: 'chip' }, name, ` × ${number(counts[index]?.count ?? 0)}`));
  const more = total > shown.length ? `and ${number(total - shown.length)} more` : '';
  return total ? element('span', {}, ...shown, more) : null;
}

/**
 * @param {Group} group
 * @param {number} most how many hosts and pipelines to name
 */
function groupFacts(group, most) {
  const pipelines = group.pipelines.map(({ id, name }) => link(urlOf('pipelines.html', { id }), name));
  return facts([
    ['First', dateTime(group['first-seen'])],
    ['Last', link(reportUrl(group['latest-job']), dateTime(group['last-seen']))],
    [
      'Hosts',
      counts(
        group.hosts.map(({ host }) => host),
        group.hosts,
        group['total-hosts'],
        most,
      ),
    ],
    ['Pipelines', counts(pipelines, group.pipelines, group['total-pipelines'], most)],
  ]);
}

/**
 * @param {'small' | 'large'} size
 * @param {Group} group
 * @param {number} from
 * @param {number} to
 */
function trend(size, group, from, to) {
  const step = (to - from) / group.trend.length;
  return columnChart(
    size,
    `Failures from ${dateTime(from)} to ${dateTime(to)}`,
    group.trend.map((value, index) => ({
      value,
      state: 'FAILED',
      label: `${counted(value, 'failure')} from ${dateTime(from + index * step)}`,
    })),
  );
}

/** @param {{groups: Group[], total: number, failures: number, 'trend-from': number, 'trend-to': number}} answer */
function renderGroups(answer) {
  const rows = answer.groups.map((group) =>
    element(
      'li',
      { class: 'group' },
      element(
        'div',
        { class: 'amount' },
        element('strong', {}, number(group.count)),
        track('FAILED', 0, group.count, answer.failures),
      ),
      element(
        'div',
        {},
        element('p', { class: 'cause' }, link(urlOf(FILE, { id: group.id, ...search() }), ...cause(group.signature))),
        groupFacts(group, 3),
      ),
      trend('small', group, answer['trend-from'], answer['trend-to']),
    ),
  );
  const title = `${counted(answer.failures, 'failed job')}, ${counted(answer.total, 'cause')}`;
  return [
    element('h1', { class: 'unseen' }, 'Failures'),
    parameter('pipeline')
      ? element(
          'p',
          { class: 'notice' },
          'These are the failures of one pipeline. ',
          link(urlOf(FILE, { ...search(), pipeline: '' }), 'Show all'),
        )
      : element('p', {}),
    answer.total
      ? card(title, element('ol', { class: 'groups' }, ...rows), ...paging(FILE, answer.total, PAGE_SIZE))
      : card('No failed job matches'),
  ];
}

/** @param {Group & {total: number, jobs: FailedJob[]}} group */
function renderGroup(group) {
  if (!group.total) {
    return [];
  }
  const rows = group.jobs.map((job) => [
    element('div', {}, link(reportUrl(job.jid), job.name), note(element('code', {}, job.cause))),
    dateTime(job['end-time']),
    job.host ?? '–',
  ]);
  return [
    element(
      'section',
      { class: 'card' },
      link(urlOf(FILE, search()), '‹ All causes'),
      element('h1', { class: 'cause' }, ...cause(group.signature)),
      groupFacts(group, 20),
      trend('large', group, group['first-seen'], group['last-seen']),
      axis(dateTime(group['first-seen']), dateTime(group['last-seen'])),
    ),
    card(counted(group.total, 'job'), table(['Job', 'Ended', 'Host'], rows), ...paging(FILE, group.total, PAGE_SIZE)),
  ];
}

/** @param {string} job whose cause is to be shown */
async function openCauseOf(job) {
  const report = /** @type {{failure: {id: string} | null}} */ (await get(`api/jobs/${encodeURIComponent(job)}/report`));
  location.replace(report.failure ? urlOf(FILE, { id: report.failure.id }) : reportUrl(job));
}

connectForm(FILE);
if (parameter('job')) {
  openCauseOf(parameter('job')).catch(showError);
} else if (parameter('id')) {
  show(listRequest('failures', PAGE_SIZE), renderGroup);
} else {
  show(listRequest('failures', PAGE_SIZE), renderGroups);
}
