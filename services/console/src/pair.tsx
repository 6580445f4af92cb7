document.title = 'Pair · Handfast';
