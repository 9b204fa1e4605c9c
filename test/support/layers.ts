export const dense = (units, activation = 'linear') => ({ kind: 'dense', units, activation });
export const convolution = (maps, size, padding, activation, connections?) => ({
  kind: 'convolution',
  maps,
  size,
  padding,
  activation,
  connections,
});
export const maxPool = (size) => ({ kind: 'max-pool', size });
export const averagePool = (size, activation) => ({ kind: 'average-pool', size, activation });
