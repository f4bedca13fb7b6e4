// SPDX-License-Identifier: Apache-2.0

// The pipelines, and the runs of one.

import { element } from './dom.js';
import { capitalized, counted, dateTime, duration, number } from './format.js';
import { axis, columnChart } from './insights-charts.js';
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
  stateTag,
  table,
  urlOf,
} from './insights-page.js';

/**
 * @typedef {{id: string, name: string, source: string, runs: number, failed: number, 'last-seen': number}} Pipeline
 *
 * @typedef {import('./insights-page.js').Run & {
 *   'plan-changed': boolean | null, 'config-changed': boolean | null, previous?: string
 * }} PipelineRun
 */

const FILE = 'pipelines.html';
const PAGE_SIZE = 50;

/** @param {{pipelines: (Pipeline & {recent: {state: string, duration: number}[]})[], total: number}} answer */
function renderPipelines(answer) {
  const rows = answer.pipelines.map((pipeline) => [
    element('div', {}, link(urlOf(FILE, { id: pipeline.id, ...search() }), pipeline.name || '(no name)'), note(pipeline.source)),
    columnChart(
      'small',
      'The durations of the latest runs',
      pipeline.recent
        .map((run) => ({
          value: run.duration + 1,
          state: run.state,
          label: `${capitalized(run.state)}, ${duration(run.duration)}`,
        }))
        .reverse(),
    ),
    number(pipeline.runs),
    pipeline.failed ? element('span', { class: 'worse' }, number(pipeline.failed)) : '0',
    element('span', {}, stateTag(pipeline.recent[0]?.state ?? ''), ` ${dateTime(pipeline['last-seen'])}`),
  ]);
  return [
    element('h1', { class: 'unseen' }, 'Pipelines'),
    answer.total
      ? card(
          counted(answer.total, 'pipeline'),
          table(['Pipeline', 'Latest runs', 'Runs', 'Failed', 'Last run'], rows),
          ...paging(FILE, answer.total, PAGE_SIZE),
        )
      : card('No job matches'),
  ];
}

/** @param {PipelineRun} run */
const changeOf = (run) => [run['plan-changed'] && 'plan', run['config-changed'] && 'options'].filter(Boolean).join(' and ');

/** @param {PipelineRun} run */
const columnOf = (run) => ({
  value: run.duration ?? 0,
  state: run.state,
  href: reportUrl(run.jid),
  label: `${dateTime(run['end-time'])}: ${capitalized(run.state)}, ${duration(run.duration ?? -1)}`,
  mark: (run['plan-changed'] ? '◆' : '') + (run['config-changed'] ? '●' : ''),
});

/** @param {Pipeline & {jobs: PipelineRun[]}} pipeline */
function renderRuns(pipeline) {
  const oldestFirst = [...pipeline.jobs].reverse();
  const longest = Math.max(0, ...pipeline.jobs.map((run) => run.duration ?? 0));
  const rows = pipeline.jobs.map((run) => [
    link(reportUrl(run.jid), run.name),
    stateTag(run.state),
    dateTime(run['end-time']),
    duration(run.duration ?? -1),
    run.previous
      ? link(urlOf('compare.html', { job: run.jid, base: run.previous }), changeOf(run) ? `Changed ${changeOf(run)}` : 'Compare')
      : '',
  ]);
  const failed = link(urlOf('failures.html', { ...search(), pipeline: pipeline.id }), number(pipeline.failed));
  return [
    element(
      'section',
      { class: 'card' },
      link(urlOf(FILE, search()), '‹ All pipelines'),
      element('h1', {}, pipeline.name),
      facts([
        ['Source', pipeline.source],
        ['Runs', number(pipeline.runs)],
        ['Failed', pipeline.failed ? failed : '0'],
      ]),
      axis(`Duration, up to ${duration(longest)}`, '◆ plan changed\u2003● options changed'),
      columnChart('large', 'The duration of each run', oldestFirst.map(columnOf)),
      axis(dateTime(oldestFirst[0]?.['end-time'] ?? 0), dateTime(pipeline.jobs[0]?.['end-time'] ?? 0)),
    ),
    card(
      'Runs',
      table(['Job', 'State', 'Ended', 'Duration', 'Since the run before'], rows),
      ...paging(FILE, pipeline.runs, PAGE_SIZE),
    ),
  ];
}

connectForm(FILE);
if (parameter('id')) {
  show(listRequest('pipelines', PAGE_SIZE), renderRuns);
} else {
  show(listRequest('pipelines', PAGE_SIZE), renderPipelines);
}
