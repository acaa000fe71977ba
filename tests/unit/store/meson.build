programs = ['assets', 'history', 'index', 'store', 'test-storage']
