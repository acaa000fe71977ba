programs = ['assets', 'history', 'store']
