document.title = 'Handfast';
