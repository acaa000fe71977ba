programs = ['action-forms', 'actions', 'agent-export', 'agent-file', 'arguments', 'candidates', 'chart-formats', 'check', 'citations', 'documents', 'judge', 'proposal', 'text-call', 'preview', 'own-files', 'replay', 'revision', 'table-rows', 'transcript', 'versions', 'workspace', 'test-run']
support = [net_support, files('checking.c', 'turns.c')]
