--
-- PostgreSQL database dump
--


-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: clusters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.clusters (
    id bigint NOT NULL,
    name text NOT NULL,
    uid text NOT NULL
);


--
-- Name: estimates; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.estimates (
    cluster bigint NOT NULL,
    key text NOT NULL,
    made_millis bigint NOT NULL,
    likely_millis bigint,
    latest_millis bigint,
    pool text,
    started_millis bigint
);


--
-- Name: history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.history (
    id bigint NOT NULL,
    at_millis bigint NOT NULL,
    actor text NOT NULL,
    via text NOT NULL,
    action text NOT NULL,
    namespace text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    detail text NOT NULL,
    outcome text NOT NULL,
    error text,
    versions text,
    diff text,
    forecast text,
    rolls_back bigint,
    namespace_uid text,
    cluster bigint DEFAULT 0 NOT NULL
);


--
-- Name: history_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.history ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: ledger; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger (
    cluster bigint NOT NULL,
    grain text NOT NULL,
    start_millis bigint NOT NULL,
    namespace_uid text NOT NULL,
    namespace text NOT NULL,
    owner text NOT NULL,
    model text NOT NULL,
    currency text NOT NULL,
    gpus double precision NOT NULL,
    cpus double precision NOT NULL,
    gibibytes double precision NOT NULL,
    waited_gpus double precision NOT NULL,
    waited_cpus double precision NOT NULL,
    waited_gibibytes double precision NOT NULL,
    cost double precision NOT NULL
);


--
-- Name: ledger_clock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_clock (
    cluster bigint NOT NULL,
    until_millis bigint NOT NULL
);


--
-- Name: ledger_gaps; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_gaps (
    cluster bigint NOT NULL,
    to_millis bigint NOT NULL,
    from_millis bigint NOT NULL
);


--
-- Name: logins; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.logins (
    id_hash text NOT NULL,
    sealed text NOT NULL,
    expires_millis bigint NOT NULL
);


--
-- Name: notifications; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notifications (
    cluster bigint NOT NULL,
    key text NOT NULL,
    at_millis bigint NOT NULL,
    namespace_uid text NOT NULL,
    namespace text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    owner text,
    event text NOT NULL,
    detail text NOT NULL
);


--
-- Name: pool_sizes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pool_sizes (
    cluster bigint NOT NULL,
    nodes text NOT NULL
);


--
-- Name: probe; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.probe (
    count bigint NOT NULL,
    ballast text NOT NULL
);


--
-- Name: runs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.runs (
    id bigint NOT NULL,
    cluster bigint NOT NULL,
    namespace text NOT NULL,
    kind text NOT NULL,
    limit_seconds bigint,
    gpus bigint NOT NULL,
    seconds bigint NOT NULL
);


--
-- Name: runs_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: server_key; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.server_key (
    id bigint NOT NULL,
    secret text NOT NULL
);


--
-- Name: upgrade; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.upgrade (
    at_millis bigint NOT NULL
);


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	history	2027-01-02 04:27:33.660025+00	t	\\xd0d8b2900317a82b88535686d4fe4efc627fa6ce7662b53c3fe3ee3cbfa741a838b11967f82ee06cdc9238504c3ededf	4805023
2	logins	2027-01-02 04:27:33.665596+00	t	\\xd9677de4c510605e1465936a52192678b6298722113bb608fe1d676eb81085991a5a64957008ec88f686b14eb60cdfe2	3053953
3	namespaces	2027-01-02 04:27:33.669026+00	t	\\x0925cb585c5e8a272e8cb5804172b14363f70ef1fe234a1bc0e5feb28b4d2aa8c8e426b6f768a3a7e69ea44b08a29088	4919564
4	node sizes	2027-01-02 04:27:33.674574+00	t	\\x77c65ec8f2a3ab001545f5c9dede132b682dbc107e5802a40e14a381a6273c3a0a6270c80aa1b9034574bf4b648bcf5d	2813354
5	actors	2027-01-02 04:27:33.677714+00	t	\\x329b34ace44af822ec798fbe9a68bf9a95b8690810a28213a9eb9e8c70f402c371fd92008743414bc59512cddfb994d3	1417043
6	key	2027-01-02 04:27:33.679567+00	t	\\x34d89274b0a39a34d85230db18259963d872716319f9434b9fe330b02ad0c6b7e9d941d8f6714f5bfa43871284516a99	2604263
7	usage	2027-01-02 04:27:33.682615+00	t	\\x9f42522e02ff27ce4279c72f6d546150ad08252cef365683d0a12142f08a2138d40faa89f937961f1c62fc59a47e313a	10238112
8	clusters	2027-01-02 04:27:33.69344+00	t	\\xc3f82ad87bf2dc9a399abfbfd49ca77604986e826ed7309591be9bf71c47ab4cefa8826aad0bf4970acdcbcb153a8964	5478127
\.


--
-- Data for Name: clusters; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clusters (id, name, uid) FROM stdin;
0	berth-sandbox	b00c4937-3ee5-4a36-9926-dea3e7dd2d9a
\.


--
-- Data for Name: estimates; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.estimates (cluster, key, made_millis, likely_millis, latest_millis, pool, started_millis) FROM stdin;
0	waits 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/finetune-1	1798864054000	\N	\N	\N	\N
0	waits 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/finetune-2	1798864054000	\N	\N	\N	\N
\.


--
-- Data for Name: history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.history (id, at_millis, actor, via, action, namespace, kind, name, detail, outcome, error, versions, diff, forecast, rolls_back, namespace_uid, cluster) FROM stdin;
1	1798864057840	local	api	create	kept	Template	full	1.5 CPU · 3.5 GiB · 1 GPU · 1 GiB ephemeral-storage	succeeded	\N	{"before":null,"after":{"berth.annotations":"{\\"example.com/note\\":\\"a \\\\\\"quoted\\\\\\" text\\"}","berth.description":"Before","berth.display-name":"Full · größe","berth.labels":"{\\"tier\\":\\"gold\\"}","berth.limits":"{\\"cpu\\":\\"4\\",\\"memory\\":\\"8Gi\\"}","berth.node-affinity":"topology.kubernetes.io/zone!=nowhere","berth.per-gpu":"true","berth.ranges":"{\\"cpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"},\\"nvidia.com/gpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"}}","berth.resources":"{\\"cpu\\":\\"1500m\\"}","cpu":"2","extended_resources":"{\\"ephemeral-storage\\":1073741824}","gpu":"1","gpu_accelerator":"","memory":"3584","memory_unit":"Mi","name":"full","namespace":"kept","node_selector":"{\\"pool\\":\\"a100\\"}","tolerations":"[{\\"key\\":\\"nvidia.com/gpu\\",\\"operator\\":\\"Exists\\",\\"effect\\":\\"NoSchedule\\"},{\\"key\\":\\"spot\\",\\"operator\\":\\"Equal\\",\\"value\\":\\"true\\",\\"effect\\":\\"NoExecute\\",\\"tolerationSeconds\\":30}]"}}	@@ -0,0 +1,40 @@\n+berth.annotations:\n+  example.com/note: a "quoted" text\n+berth.description: Before\n+berth.display-name: Full · größe\n+berth.labels:\n+  tier: gold\n+berth.limits:\n+  cpu: "4"\n+  memory: 8Gi\n+berth.node-affinity: topology.kubernetes.io/zone!=nowhere\n+berth.per-gpu: "true"\n+berth.ranges:\n+  cpu:\n+    max: "4"\n+    min: "1"\n+  nvidia.com/gpu:\n+    max: "4"\n+    min: "1"\n+berth.resources:\n+  cpu: 1500m\n+cpu: "2"\n+extended_resources:\n+  ephemeral-storage: 1073741824\n+gpu: "1"\n+gpu_accelerator: ""\n+memory: "3584"\n+memory_unit: Mi\n+name: full\n+namespace: kept\n+node_selector:\n+  pool: a100\n+tolerations:\n+- effect: NoSchedule\n+  key: nvidia.com/gpu\n+  operator: Exists\n+- effect: NoExecute\n+  key: spot\n+  operator: Equal\n+  tolerationSeconds: 30\n+  value: "true"\n	\N	\N	e1b37869-e958-4713-90c2-cbc061cb9634	0
2	1798864058033	local	api	update	kept	Policy	kept	to kubernetes.io/arch=amd64, tolerating team=kept:NoSchedule	succeeded	\N	{"before":{},"after":{"controller.devfile.io/node-selector":"{\\"kubernetes.io/arch\\":\\"amd64\\"}","controller.devfile.io/pod-tolerations":"[{\\"key\\":\\"team\\",\\"operator\\":\\"Equal\\",\\"value\\":\\"kept\\",\\"effect\\":\\"NoSchedule\\"}]"}}	@@ -0,0 +1,7 @@\n+controller.devfile.io/node-selector:\n+  kubernetes.io/arch: amd64\n+controller.devfile.io/pod-tolerations:\n+- effect: NoSchedule\n+  key: team\n+  operator: Equal\n+  value: kept\n	\N	\N	e1b37869-e958-4713-90c2-cbc061cb9634	0
3	1798864058094	local	api	create		PlacementRule	kept	for namespaces with billing=kept,!frozen	succeeded	\N	{"before":null,"after":{"spec":"{\\"namespaceSelector\\":{\\"matchLabels\\":{\\"billing\\":\\"kept\\"},\\"matchExpressions\\":[{\\"key\\":\\"frozen\\",\\"operator\\":\\"DoesNotExist\\"}]},\\"podSets\\":[\\"main\\"],\\"when\\":\\"Submit\\",\\"updates\\":{\\"labels\\":{\\"cost-center\\":\\"kept\\"},\\"annotations\\":{\\"example.com/owner\\":\\"platform\\"},\\"nodeSelector\\":{\\"kubernetes.io/os\\":\\"linux\\"},\\"tolerations\\":[{\\"key\\":\\"kept\\",\\"operator\\":\\"Exists\\"}]},\\"reservedTaints\\":[{\\"key\\":\\"kept\\",\\"value\\":\\"yes\\",\\"effect\\":\\"NoSchedule\\"}],\\"exemptDaemonSets\\":true,\\"requireRoom\\":true,\\"retryAfterSeconds\\":60}"}}	@@ -0,0 +1,27 @@\n+spec:\n+  exemptDaemonSets: true\n+  namespaceSelector:\n+    matchExpressions:\n+    - key: frozen\n+      operator: DoesNotExist\n+    matchLabels:\n+      billing: kept\n+  podSets:\n+  - main\n+  requireRoom: true\n+  reservedTaints:\n+  - effect: NoSchedule\n+    key: kept\n+    value: "yes"\n+  retryAfterSeconds: 60\n+  updates:\n+    annotations:\n+      example.com/owner: platform\n+    labels:\n+      cost-center: kept\n+    nodeSelector:\n+      kubernetes.io/os: linux\n+    tolerations:\n+    - key: kept\n+      operator: Exists\n+  when: Submit\n	\N	\N	cluster	0
4	1798864058251	local	api	update		PlacementRule	kept	for namespaces with billing=kept,!frozen	succeeded	\N	{"before":{"spec":"{\\"namespaceSelector\\":{\\"matchLabels\\":{\\"billing\\":\\"kept\\"},\\"matchExpressions\\":[{\\"key\\":\\"frozen\\",\\"operator\\":\\"DoesNotExist\\"}]},\\"podSets\\":[\\"main\\"],\\"when\\":\\"Submit\\",\\"updates\\":{\\"labels\\":{\\"cost-center\\":\\"kept\\"},\\"annotations\\":{\\"example.com/owner\\":\\"platform\\"},\\"nodeSelector\\":{\\"kubernetes.io/os\\":\\"linux\\"},\\"tolerations\\":[{\\"key\\":\\"kept\\",\\"operator\\":\\"Exists\\"}]},\\"reservedTaints\\":[{\\"key\\":\\"kept\\",\\"value\\":\\"yes\\",\\"effect\\":\\"NoSchedule\\"}],\\"exemptDaemonSets\\":true,\\"requireRoom\\":true,\\"retryAfterSeconds\\":60}"},"after":{"spec":"{\\"namespaceSelector\\":{\\"matchLabels\\":{\\"billing\\":\\"kept\\"},\\"matchExpressions\\":[{\\"key\\":\\"frozen\\",\\"operator\\":\\"DoesNotExist\\"}]},\\"podSets\\":[\\"main\\"],\\"when\\":\\"Submit\\",\\"updates\\":{\\"labels\\":{\\"cost-center\\":\\"kept\\"},\\"annotations\\":{\\"example.com/owner\\":\\"platform\\"},\\"nodeSelector\\":{\\"kubernetes.io/os\\":\\"linux\\"},\\"tolerations\\":[{\\"key\\":\\"kept\\",\\"operator\\":\\"Exists\\"}]},\\"reservedTaints\\":[{\\"key\\":\\"kept\\",\\"value\\":\\"yes\\",\\"effect\\":\\"NoSchedule\\"}],\\"exemptDaemonSets\\":true,\\"requireRoom\\":true,\\"retryAfterSeconds\\":90}"}}	@@ -13,7 +13,7 @@\n   - effect: NoSchedule\n     key: kept\n     value: "yes"\n-  retryAfterSeconds: 60\n+  retryAfterSeconds: 90\n   updates:\n     annotations:\n       example.com/owner: platform\n	\N	\N	cluster	0
5	1798864058407	local	api	create		DeclaredPool	kept	with up to 4 nodes	succeeded	\N	{"before":null,"after":{"spec":"{\\"labels\\":{\\"pool\\":\\"kept\\"},\\"taints\\":[{\\"key\\":\\"kept\\",\\"value\\":\\"yes\\",\\"effect\\":\\"NoSchedule\\"}],\\"allocatable\\":{\\"cpu\\":\\"16\\",\\"memory\\":\\"64Gi\\",\\"nvidia.com/gpu\\":\\"2\\"},\\"maxNodes\\":4,\\"zones\\":[\\"zone-a\\",\\"zone-b\\"],\\"nodeGroups\\":[\\"kept-a\\",\\"kept-b\\"]}"}}	@@ -0,0 +1,18 @@\n+spec:\n+  allocatable:\n+    cpu: "16"\n+    memory: 64Gi\n+    nvidia.com/gpu: "2"\n+  labels:\n+    pool: kept\n+  maxNodes: 4\n+  nodeGroups:\n+  - kept-a\n+  - kept-b\n+  taints:\n+  - effect: NoSchedule\n+    key: kept\n+    value: "yes"\n+  zones:\n+  - zone-a\n+  - zone-b\n	\N	\N	cluster	0
7	1798864082184	local	api	update	kept	Template	full	1.5 CPU · 3.5 GiB · 1 GPU · 1 GiB ephemeral-storage, disabled	succeeded	\N	{"before":{"berth.annotations":"{\\"example.com/note\\":\\"a \\\\\\"quoted\\\\\\" text\\"}","berth.description":"Before","berth.display-name":"Full · größe","berth.labels":"{\\"tier\\":\\"gold\\"}","berth.limits":"{\\"cpu\\":\\"4\\",\\"memory\\":\\"8Gi\\"}","berth.node-affinity":"topology.kubernetes.io/zone!=nowhere","berth.per-gpu":"true","berth.ranges":"{\\"cpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"},\\"nvidia.com/gpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"}}","berth.resources":"{\\"cpu\\":\\"1500m\\"}","cpu":"2","extended_resources":"{\\"ephemeral-storage\\":1073741824}","gpu":"1","gpu_accelerator":"","memory":"3584","memory_unit":"Mi","name":"full","namespace":"kept","node_selector":"{\\"pool\\":\\"a100\\"}","tolerations":"[{\\"key\\":\\"nvidia.com/gpu\\",\\"operator\\":\\"Exists\\",\\"effect\\":\\"NoSchedule\\"},{\\"key\\":\\"spot\\",\\"operator\\":\\"Equal\\",\\"value\\":\\"true\\",\\"effect\\":\\"NoExecute\\",\\"tolerationSeconds\\":30}]"},"after":{"berth.annotations":"{\\"example.com/note\\":\\"a \\\\\\"quoted\\\\\\" text\\"}","berth.claim-template":"nic","berth.description":"After","berth.disabled":"true","berth.display-name":"Full · größe","berth.labels":"{\\"tier\\":\\"gold\\"}","berth.limits":"{\\"cpu\\":\\"4\\",\\"memory\\":\\"8Gi\\"}","berth.locked":"true","berth.node-affinity":"topology.kubernetes.io/zone!=nowhere","berth.offered-to":"billing=kept","berth.per-gpu":"true","berth.priority-class":"batch","berth.queue":"main","berth.ranges":"{\\"cpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"},\\"nvidia.com/gpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"}}","berth.resources":"{\\"cpu\\":\\"1500m\\"}","berth.runtime-class":"nvidia","berth.topology":"example.com/rack","berth.whole-node":"{\\"rdma/hca\\":\\"1\\"}","cpu":"2","extended_resources":"{\\"ephemeral-storage\\":1073741824}","gpu":"1","gpu_accelerator":"","memory":"3584","memory_unit":"Mi","name":"full","namespace":"kept","node_selector":"{\\"pool\\":\\"a100\\"}","tolerations":"[{\\"key\\":\\"nvidia.com/gpu\\",\\"operator\\":\\"Exists\\",\\"effect\\":\\"NoSchedule\\"},{\\"key\\":\\"spot\\",\\"operator\\":\\"Equal\\",\\"value\\":\\"true\\",\\"effect\\":\\"NoExecute\\",\\"tolerationSeconds\\":30}]"}}	@@ -1,14 +1,20 @@\n berth.annotations:\n   example.com/note: a "quoted" text\n-berth.description: Before\n+berth.claim-template: nic\n+berth.description: After\n+berth.disabled: "true"\n berth.display-name: Full · größe\n berth.labels:\n   tier: gold\n berth.limits:\n   cpu: "4"\n   memory: 8Gi\n+berth.locked: "true"\n berth.node-affinity: topology.kubernetes.io/zone!=nowhere\n+berth.offered-to: billing=kept\n berth.per-gpu: "true"\n+berth.priority-class: batch\n+berth.queue: main\n berth.ranges:\n   cpu:\n     max: "4"\n@@ -18,6 +24,10 @@\n     min: "1"\n berth.resources:\n   cpu: 1500m\n+berth.runtime-class: nvidia\n+berth.topology: example.com/rack\n+berth.whole-node:\n+  rdma/hca: "1"\n cpu: "2"\n extended_resources:\n   ephemeral-storage: 1073741824\n	\N	\N	e1b37869-e958-4713-90c2-cbc061cb9634	0
6	1798864058673	local	api	create	kept	Job	train	Both pods would start now	succeeded	\N	\N	@@ -0,0 +1,66 @@\n+apiVersion: batch/v1\n+kind: Job\n+metadata:\n+  name: train\n+  namespace: kept\n+spec:\n+  activeDeadlineSeconds: 15\n+  completions: 2\n+  parallelism: 2\n+  template:\n+    metadata:\n+      annotations:\n+        berth.dev/template: full\n+        example.com/note: "********"\n+        example.com/owner: "********"\n+      labels:\n+        cost-center: kept\n+        tier: gold\n+    spec:\n+      affinity:\n+        nodeAffinity:\n+          requiredDuringSchedulingIgnoredDuringExecution:\n+            nodeSelectorTerms:\n+            - matchExpressions:\n+              - key: topology.kubernetes.io/zone\n+                operator: NotIn\n+                values:\n+                - nowhere\n+      containers:\n+      - command:\n+        - "********"\n+        - "********"\n+        - "********"\n+        image: python:3.13\n+        name: main\n+        resources:\n+          limits:\n+            cpu: "4"\n+            ephemeral-storage: "1073741824"\n+            memory: 8Gi\n+            nvidia.com/gpu: "1"\n+          requests:\n+            cpu: 1500m\n+            ephemeral-storage: "1073741824"\n+            memory: 3584Mi\n+            nvidia.com/gpu: "1"\n+      nodeSelector:\n+        kubernetes.io/arch: amd64\n+        kubernetes.io/os: linux\n+        pool: a100\n+      restartPolicy: Never\n+      tolerations:\n+      - effect: NoSchedule\n+        key: nvidia.com/gpu\n+        operator: Exists\n+      - effect: NoExecute\n+        key: spot\n+        operator: Equal\n+        tolerationSeconds: 30\n+        value: "true"\n+      - effect: NoSchedule\n+        key: team\n+        operator: Equal\n+        value: kept\n+      - key: kept\n+        operator: Exists\n	{"verdict":"fits","summary":"Both pods would start now","causes":[],"podSets":[{"name":"main","count":2,"placed":2,"feasibleNodes":2,"pools":["a100"]}]}	\N	e1b37869-e958-4713-90c2-cbc061cb9634	0
\.


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger (cluster, grain, start_millis, namespace_uid, namespace, owner, model, currency, gpus, cpus, gibibytes, waited_gpus, waited_cpus, waited_gibibytes, cost) FROM stdin;
0	hour	1798862400000	e1b37869-e958-4713-90c2-cbc061cb9634	kept	local	A100 80 GB	EUR	0.007808333333333334	0.011712499999999997	0.02732916666666667	0	0	0	2.811
0	day	1798848000000	e1b37869-e958-4713-90c2-cbc061cb9634	kept	local	A100 80 GB	EUR	0.007808333333333334	0.011712499999999997	0.02732916666666667	0	0	0	2.811
0	month	1798761600000	e1b37869-e958-4713-90c2-cbc061cb9634	kept	local	A100 80 GB	EUR	0.007808333333333334	0.011712499999999997	0.02732916666666667	0	0	0	2.811
0	hour	1798862400000	ac04e46e-d5af-4bee-879a-1f64dd2044b7	default			EUR	0	0.7968277777777778	2.549848888888889	0	0	0	0.035697884444444446
0	hour	1798862400000	25b89e85-0cf6-4e2f-bb58-84a569d6101a	team-data			EUR	0	0.52156	3.2452622222222223	0	0	0	0.029670968888888892
0	hour	1798862400000	dc253bf3-a668-4cba-bec3-4ce93bec4bc6	team-edge				0	0	0	0	0.1738533333333333	0.23180444444444445	0
0	hour	1798862400000	dc253bf3-a668-4cba-bec3-4ce93bec4bc6	team-edge			EUR	0	0.043463333333333326	0.08692666666666665	0	0	0	0.0017385333333333332
0	hour	1798862400000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		A100 80 GB		0	0	0	0.05795111111111111	0.4636088888888889	3.7088711111111112	0
0	hour	1798862400000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		A100 80 GB	EUR	0.08692666666666665	0.6954133333333332	5.563306666666666	0	0	0	31.2936
0	hour	1798862400000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		Any GPU		0	0	0	0.007243888888888889	0.028975555555555556	0.11590222222222223	0
0	hour	1798862400000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		L4 24 GB		0.05070722222222222	0.30424333333333337	1.2169733333333335	0	0	0	0
0	day	1798848000000	ac04e46e-d5af-4bee-879a-1f64dd2044b7	default			EUR	0	0.7968277777777778	2.549848888888889	0	0	0	0.035697884444444446
0	day	1798848000000	25b89e85-0cf6-4e2f-bb58-84a569d6101a	team-data			EUR	0	0.52156	3.2452622222222223	0	0	0	0.029670968888888892
0	day	1798848000000	dc253bf3-a668-4cba-bec3-4ce93bec4bc6	team-edge				0	0	0	0	0.1738533333333333	0.23180444444444445	0
0	day	1798848000000	dc253bf3-a668-4cba-bec3-4ce93bec4bc6	team-edge			EUR	0	0.043463333333333326	0.08692666666666665	0	0	0	0.0017385333333333332
0	day	1798848000000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		A100 80 GB		0	0	0	0.05795111111111111	0.4636088888888889	3.7088711111111112	0
0	day	1798848000000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		A100 80 GB	EUR	0.08692666666666665	0.6954133333333332	5.563306666666666	0	0	0	31.2936
0	day	1798848000000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		Any GPU		0	0	0	0.007243888888888889	0.028975555555555556	0.11590222222222223	0
0	day	1798848000000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		L4 24 GB		0.05070722222222222	0.30424333333333337	1.2169733333333335	0	0	0	0
0	month	1798761600000	ac04e46e-d5af-4bee-879a-1f64dd2044b7	default			EUR	0	0.7968277777777778	2.549848888888889	0	0	0	0.035697884444444446
0	month	1798761600000	25b89e85-0cf6-4e2f-bb58-84a569d6101a	team-data			EUR	0	0.52156	3.2452622222222223	0	0	0	0.029670968888888892
0	month	1798761600000	dc253bf3-a668-4cba-bec3-4ce93bec4bc6	team-edge				0	0	0	0	0.1738533333333333	0.23180444444444445	0
0	month	1798761600000	dc253bf3-a668-4cba-bec3-4ce93bec4bc6	team-edge			EUR	0	0.043463333333333326	0.08692666666666665	0	0	0	0.0017385333333333332
0	month	1798761600000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		A100 80 GB		0	0	0	0.05795111111111111	0.4636088888888889	3.7088711111111112	0
0	month	1798761600000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		A100 80 GB	EUR	0.08692666666666665	0.6954133333333332	5.563306666666666	0	0	0	31.2936
0	month	1798761600000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		Any GPU		0	0	0	0.007243888888888889	0.028975555555555556	0.11590222222222223	0
0	month	1798761600000	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision		L4 24 GB		0.05070722222222222	0.30424333333333337	1.2169733333333335	0	0	0	0
\.


--
-- Data for Name: ledger_clock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger_clock (cluster, until_millis) FROM stdin;
0	1798864080879
\.


--
-- Data for Name: ledger_gaps; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger_gaps (cluster, to_millis, from_millis) FROM stdin;
0	1798864054801	0
\.


--
-- Data for Name: logins; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.logins (id_hash, sealed, expires_millis) FROM stdin;
\.


--
-- Data for Name: notifications; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notifications (cluster, key, at_millis, namespace_uid, namespace, kind, name, owner, event, detail) FROM stdin;
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/inference-1	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	inference-1	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/inference-2	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	inference-2	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/inference-3	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	inference-3	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/inference-4	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	inference-4	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/inference-5	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	inference-5	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/inference-6	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	inference-6	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/inference-7	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	inference-7	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-1	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-1	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-10	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-10	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-11	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-11	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-12	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-12	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-2	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-2	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-3	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-3	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-4	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-4	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-5	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-5	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-6	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-6	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-7	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-7	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-8	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-8	\N	started	
0	started 1798864007 c51c5793-f8e1-4805-98b6-fdff8b0f9c66 Pod team-vision/trainer-9	1798864054801	c51c5793-f8e1-4805-98b6-fdff8b0f9c66	team-vision	Pod	trainer-9	\N	started	
0	started 1798864058 e1b37869-e958-4713-90c2-cbc061cb9634 Job kept/train	1798864059718	e1b37869-e958-4713-90c2-cbc061cb9634	kept	Job	train	local	started	
0	stopping 1798864073 e1b37869-e958-4713-90c2-cbc061cb9634 Job kept/train	1798864070736	e1b37869-e958-4713-90c2-cbc061cb9634	kept	Job	train	local	stopping	Its time limit ends it at about 04:28 UTC.
0	failed 1798864058 e1b37869-e958-4713-90c2-cbc061cb9634 Job kept/train	1798864074187	e1b37869-e958-4713-90c2-cbc061cb9634	kept	Job	train	local	failed	Its time limit ran out.
\.


--
-- Data for Name: pool_sizes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pool_sizes (cluster, nodes) FROM stdin;
0	[]
\.


--
-- Data for Name: probe; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.probe (count, ballast) FROM stdin;
0	
\.


--
-- Data for Name: runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.runs (id, cluster, namespace, kind, limit_seconds, gpus, seconds) FROM stdin;
1	0	kept	Job	15	2	15
\.


--
-- Data for Name: server_key; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.server_key (id, secret) FROM stdin;
1	2ed270b938f9b7982c0717faa31866b645e05c8299d2bee74c30d1c6a90ba069
\.


--
-- Data for Name: upgrade; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.upgrade (at_millis) FROM stdin;
1798864054000
\.


--
-- Name: history_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.history_id_seq', 7, true);


--
-- Name: runs_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.runs_id_seq', 1, true);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: clusters clusters_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (id);


--
-- Name: estimates estimates_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.estimates
    ADD CONSTRAINT estimates_pkey PRIMARY KEY (cluster, key);


--
-- Name: history history_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (id);


--
-- Name: ledger_clock ledger_clock_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_clock
    ADD CONSTRAINT ledger_clock_pkey PRIMARY KEY (cluster);


--
-- Name: ledger_gaps ledger_gaps_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_gaps
    ADD CONSTRAINT ledger_gaps_pkey PRIMARY KEY (cluster, to_millis);


--
-- Name: ledger ledger_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (cluster, grain, start_millis, namespace_uid, namespace, owner, model, currency);


--
-- Name: logins logins_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.logins
    ADD CONSTRAINT logins_pkey PRIMARY KEY (id_hash);


--
-- Name: notifications notifications_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (cluster, key);


--
-- Name: pool_sizes pool_sizes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pool_sizes
    ADD CONSTRAINT pool_sizes_pkey PRIMARY KEY (cluster);


--
-- Name: probe probe_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.probe
    ADD CONSTRAINT probe_pkey PRIMARY KEY (count);


--
-- Name: runs runs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


--
-- Name: server_key server_key_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.server_key
    ADD CONSTRAINT server_key_pkey PRIMARY KEY (id);


--
-- Name: upgrade upgrade_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.upgrade
    ADD CONSTRAINT upgrade_pkey PRIMARY KEY (at_millis);


--
-- Name: estimates_by_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX estimates_by_start ON public.estimates USING btree (cluster, started_millis);


--
-- Name: history_by_actor; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX history_by_actor ON public.history USING btree (actor, id);


--
-- Name: history_by_age; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX history_by_age ON public.history USING btree (at_millis);


--
-- Name: history_by_namespace; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX history_by_namespace ON public.history USING btree (namespace, id);


--
-- Name: history_by_object; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX history_by_object ON public.history USING btree (namespace, kind, name, id);


--
-- Name: history_by_rollback; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX history_by_rollback ON public.history USING btree (rolls_back) WHERE (rolls_back IS NOT NULL);


--
-- Name: notifications_by_namespace; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX notifications_by_namespace ON public.notifications USING btree (namespace_uid, at_millis);


--
-- Name: notifications_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX notifications_by_time ON public.notifications USING btree (cluster, at_millis);


--
-- Name: runs_by_cluster; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX runs_by_cluster ON public.runs USING btree (cluster, id);


--
-- PostgreSQL database dump complete
--


