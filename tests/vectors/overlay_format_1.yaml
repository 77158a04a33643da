format: 1
sources:
  learned: {kind: assembled, detail: Assembled by `archroute verify --learn`.}
ptx_versions: ['19.0']
releases:
  '19.1':
    ptx: '19.1'
    ptxas: 19.1.7
    evidence: [learned]
architectures:
  '99.0':
    targets:
      sm_990: {ptx: '19.0', since: '19.1'}
      sm_990a: {ptx: '19.0', since: '19.1', ptx_in: {'19.1': '19.1'}}
    limits: {smem_per_block_optin: 65536}
    products: [Prototype X1]
    evidence: {targets: [learned], limits: [learned], products: [learned]}
features:
  tensor_memory:
    exceptions:
    - {toolkits: ['19.1'], targets: [sm_990a], ptx: '19.1'}
  elect:
    exceptions:
    - {toolkits: ['19.1'], targets: [sm_990a], ptx: null}
  tma:
    caveats:
    - {kind: slow, where: [sm_990a], note: Advisory., evidence: [learned]}
  teleport:
    description: An invented instruction
    support: {sm_990: 19.0}
    probe: teleport.b32 %r0;
    match: [teleport]
    evidence: [learned]
