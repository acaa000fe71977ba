programs = ['agent', 'conversation', 'diff']
