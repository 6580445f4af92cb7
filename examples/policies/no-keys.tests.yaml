- name: an ordinary question
  text: When is my invoice due?
  expect: allow

- name: a pasted key
  text: 'Use this: BEGIN PRIVATE KEY'
  expect: deny

- name: an attachment
  parts: [{ raw: aGk=, mediaType: text/plain }]
  expect: deny
