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
    rolls_back bigint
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
-- Name: logins; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.logins (
    id_hash text NOT NULL,
    sealed text NOT NULL,
    expires_millis bigint NOT NULL
);


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	history	2026-12-26 07:28:17.215433+00	t	\\xd0d8b2900317a82b88535686d4fe4efc627fa6ce7662b53c3fe3ee3cbfa741a838b11967f82ee06cdc9238504c3ededf	10108955
2	logins	2026-12-26 07:28:17.229683+00	t	\\xd9677de4c510605e1465936a52192678b6298722113bb608fe1d676eb81085991a5a64957008ec88f686b14eb60cdfe2	2627859
\.


--
-- Data for Name: history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.history (id, at_millis, actor, via, action, namespace, kind, name, detail, outcome, error, versions, diff, forecast, rolls_back) FROM stdin;
1	1798270097677	admin	api	create	kept	Template	full	1.5 CPU · 3.5 GiB · 1 GPU · 1 GiB ephemeral-storage	succeeded	\N	{"before":null,"after":{"berth.annotations":"{\\"example.com/note\\":\\"a \\\\\\"quoted\\\\\\" text\\"}","berth.description":"Before","berth.display-name":"Full · größe","berth.labels":"{\\"tier\\":\\"gold\\"}","berth.limits":"{\\"cpu\\":\\"4\\",\\"memory\\":\\"8Gi\\"}","berth.node-affinity":"topology.kubernetes.io/zone!=nowhere","berth.ranges":"{\\"cpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"}}","berth.resources":"{\\"cpu\\":\\"1500m\\"}","cpu":"2","extended_resources":"{\\"ephemeral-storage\\":1073741824}","gpu":"1","gpu_accelerator":"","memory":"3584","memory_unit":"Mi","name":"full","namespace":"kept","node_selector":"{\\"pool\\":\\"a100\\"}","tolerations":"[{\\"key\\":\\"nvidia.com/gpu\\",\\"operator\\":\\"Exists\\",\\"effect\\":\\"NoSchedule\\"},{\\"key\\":\\"spot\\",\\"operator\\":\\"Equal\\",\\"value\\":\\"true\\",\\"effect\\":\\"NoExecute\\",\\"tolerationSeconds\\":30}]"}}	@@ -0,0 +1,36 @@\n+berth.annotations:\n+  example.com/note: a "quoted" text\n+berth.description: Before\n+berth.display-name: Full · größe\n+berth.labels:\n+  tier: gold\n+berth.limits:\n+  cpu: "4"\n+  memory: 8Gi\n+berth.node-affinity: topology.kubernetes.io/zone!=nowhere\n+berth.ranges:\n+  cpu:\n+    max: "4"\n+    min: "1"\n+berth.resources:\n+  cpu: 1500m\n+cpu: "2"\n+extended_resources:\n+  ephemeral-storage: 1073741824\n+gpu: "1"\n+gpu_accelerator: ""\n+memory: "3584"\n+memory_unit: Mi\n+name: full\n+namespace: kept\n+node_selector:\n+  pool: a100\n+tolerations:\n+- effect: NoSchedule\n+  key: nvidia.com/gpu\n+  operator: Exists\n+- effect: NoExecute\n+  key: spot\n+  operator: Equal\n+  tolerationSeconds: 30\n+  value: "true"\n	\N	\N
2	1798270097845	admin	api	update	kept	Policy	kept	to kubernetes.io/arch=amd64, tolerating team=kept:NoSchedule	succeeded	\N	{"before":{},"after":{"controller.devfile.io/node-selector":"{\\"kubernetes.io/arch\\":\\"amd64\\"}","controller.devfile.io/pod-tolerations":"[{\\"key\\":\\"team\\",\\"operator\\":\\"Equal\\",\\"value\\":\\"kept\\",\\"effect\\":\\"NoSchedule\\"}]"}}	@@ -0,0 +1,7 @@\n+controller.devfile.io/node-selector:\n+  kubernetes.io/arch: amd64\n+controller.devfile.io/pod-tolerations:\n+- effect: NoSchedule\n+  key: team\n+  operator: Equal\n+  value: kept\n	\N	\N
3	1798270097945	admin	api	create		PlacementRule	kept	for namespaces with billing=kept,!frozen	succeeded	\N	{"before":null,"after":{"spec":"{\\"namespaceSelector\\":{\\"matchLabels\\":{\\"billing\\":\\"kept\\"},\\"matchExpressions\\":[{\\"key\\":\\"frozen\\",\\"operator\\":\\"DoesNotExist\\"}]},\\"podSets\\":[\\"main\\"],\\"when\\":\\"Submit\\",\\"updates\\":{\\"labels\\":{\\"cost-center\\":\\"kept\\"},\\"annotations\\":{\\"example.com/owner\\":\\"platform\\"},\\"nodeSelector\\":{\\"kubernetes.io/os\\":\\"linux\\"},\\"tolerations\\":[{\\"key\\":\\"kept\\",\\"operator\\":\\"Exists\\"}]},\\"reservedTaints\\":[{\\"key\\":\\"kept\\",\\"value\\":\\"yes\\",\\"effect\\":\\"NoSchedule\\"}],\\"exemptDaemonSets\\":true,\\"requireRoom\\":true,\\"retryAfterSeconds\\":60}"}}	@@ -0,0 +1,27 @@\n+spec:\n+  exemptDaemonSets: true\n+  namespaceSelector:\n+    matchExpressions:\n+    - key: frozen\n+      operator: DoesNotExist\n+    matchLabels:\n+      billing: kept\n+  podSets:\n+  - main\n+  requireRoom: true\n+  reservedTaints:\n+  - effect: NoSchedule\n+    key: kept\n+    value: "yes"\n+  retryAfterSeconds: 60\n+  updates:\n+    annotations:\n+      example.com/owner: platform\n+    labels:\n+      cost-center: kept\n+    nodeSelector:\n+      kubernetes.io/os: linux\n+    tolerations:\n+    - key: kept\n+      operator: Exists\n+  when: Submit\n	\N	\N
4	1798270098051	admin	api	update		PlacementRule	kept	for namespaces with billing=kept,!frozen	succeeded	\N	{"before":{"spec":"{\\"namespaceSelector\\":{\\"matchLabels\\":{\\"billing\\":\\"kept\\"},\\"matchExpressions\\":[{\\"key\\":\\"frozen\\",\\"operator\\":\\"DoesNotExist\\"}]},\\"podSets\\":[\\"main\\"],\\"when\\":\\"Submit\\",\\"updates\\":{\\"labels\\":{\\"cost-center\\":\\"kept\\"},\\"annotations\\":{\\"example.com/owner\\":\\"platform\\"},\\"nodeSelector\\":{\\"kubernetes.io/os\\":\\"linux\\"},\\"tolerations\\":[{\\"key\\":\\"kept\\",\\"operator\\":\\"Exists\\"}]},\\"reservedTaints\\":[{\\"key\\":\\"kept\\",\\"value\\":\\"yes\\",\\"effect\\":\\"NoSchedule\\"}],\\"exemptDaemonSets\\":true,\\"requireRoom\\":true,\\"retryAfterSeconds\\":60}"},"after":{"spec":"{\\"namespaceSelector\\":{\\"matchLabels\\":{\\"billing\\":\\"kept\\"},\\"matchExpressions\\":[{\\"key\\":\\"frozen\\",\\"operator\\":\\"DoesNotExist\\"}]},\\"podSets\\":[\\"main\\"],\\"when\\":\\"Submit\\",\\"updates\\":{\\"labels\\":{\\"cost-center\\":\\"kept\\"},\\"annotations\\":{\\"example.com/owner\\":\\"platform\\"},\\"nodeSelector\\":{\\"kubernetes.io/os\\":\\"linux\\"},\\"tolerations\\":[{\\"key\\":\\"kept\\",\\"operator\\":\\"Exists\\"}]},\\"reservedTaints\\":[{\\"key\\":\\"kept\\",\\"value\\":\\"yes\\",\\"effect\\":\\"NoSchedule\\"}],\\"exemptDaemonSets\\":true,\\"requireRoom\\":true,\\"retryAfterSeconds\\":90}"}}	@@ -13,7 +13,7 @@\n   - effect: NoSchedule\n     key: kept\n     value: "yes"\n-  retryAfterSeconds: 60\n+  retryAfterSeconds: 90\n   updates:\n     annotations:\n       example.com/owner: platform\n	\N	\N
5	1798270098152	admin	api	create		DeclaredPool	kept	with up to 4 nodes	succeeded	\N	{"before":null,"after":{"spec":"{\\"labels\\":{\\"pool\\":\\"kept\\"},\\"taints\\":[{\\"key\\":\\"kept\\",\\"value\\":\\"yes\\",\\"effect\\":\\"NoSchedule\\"}],\\"allocatable\\":{\\"cpu\\":\\"16\\",\\"memory\\":\\"64Gi\\",\\"nvidia.com/gpu\\":\\"2\\"},\\"maxNodes\\":4,\\"zones\\":[\\"zone-a\\",\\"zone-b\\"],\\"nodeGroups\\":[\\"kept-a\\",\\"kept-b\\"]}"}}	@@ -0,0 +1,18 @@\n+spec:\n+  allocatable:\n+    cpu: "16"\n+    memory: 64Gi\n+    nvidia.com/gpu: "2"\n+  labels:\n+    pool: kept\n+  maxNodes: 4\n+  nodeGroups:\n+  - kept-a\n+  - kept-b\n+  taints:\n+  - effect: NoSchedule\n+    key: kept\n+    value: "yes"\n+  zones:\n+  - zone-a\n+  - zone-b\n	\N	\N
6	1798270099292	admin	api	create	kept	Job	train	Both pods would start now	succeeded	\N	\N	@@ -0,0 +1,67 @@\n+apiVersion: batch/v1\n+kind: Job\n+metadata:\n+  annotations:\n+    berth.dev/applied: "********"\n+  name: train\n+  namespace: kept\n+spec:\n+  completions: 2\n+  parallelism: 2\n+  template:\n+    metadata:\n+      annotations:\n+        berth.dev/template: full\n+        example.com/note: "********"\n+        example.com/owner: "********"\n+      labels:\n+        cost-center: kept\n+        tier: gold\n+    spec:\n+      affinity:\n+        nodeAffinity:\n+          requiredDuringSchedulingIgnoredDuringExecution:\n+            nodeSelectorTerms:\n+            - matchExpressions:\n+              - key: topology.kubernetes.io/zone\n+                operator: NotIn\n+                values:\n+                - nowhere\n+      containers:\n+      - command:\n+        - "********"\n+        - "********"\n+        - "********"\n+        image: python:3.13\n+        name: main\n+        resources:\n+          limits:\n+            cpu: "4"\n+            ephemeral-storage: "1073741824"\n+            memory: 8Gi\n+            nvidia.com/gpu: "1"\n+          requests:\n+            cpu: 1500m\n+            ephemeral-storage: "1073741824"\n+            memory: 3584Mi\n+            nvidia.com/gpu: "1"\n+      nodeSelector:\n+        kubernetes.io/arch: amd64\n+        kubernetes.io/os: linux\n+        pool: a100\n+      restartPolicy: Never\n+      tolerations:\n+      - effect: NoSchedule\n+        key: nvidia.com/gpu\n+        operator: Exists\n+      - effect: NoExecute\n+        key: spot\n+        operator: Equal\n+        tolerationSeconds: 30\n+        value: "true"\n+      - effect: NoSchedule\n+        key: team\n+        operator: Equal\n+        value: kept\n+      - key: kept\n+        operator: Exists\n	{"verdict":"fits","summary":"Both pods would start now","causes":[],"podSets":[{"name":"main","count":2,"placed":2,"feasibleNodes":2,"pools":["a100"]}]}	\N
7	1798270099502	admin	api	update	kept	Template	full	1.5 CPU · 3.5 GiB · 1 GPU · 1 GiB ephemeral-storage, disabled	succeeded	\N	{"before":{"berth.annotations":"{\\"example.com/note\\":\\"a \\\\\\"quoted\\\\\\" text\\"}","berth.description":"Before","berth.display-name":"Full · größe","berth.labels":"{\\"tier\\":\\"gold\\"}","berth.limits":"{\\"cpu\\":\\"4\\",\\"memory\\":\\"8Gi\\"}","berth.node-affinity":"topology.kubernetes.io/zone!=nowhere","berth.ranges":"{\\"cpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"}}","berth.resources":"{\\"cpu\\":\\"1500m\\"}","cpu":"2","extended_resources":"{\\"ephemeral-storage\\":1073741824}","gpu":"1","gpu_accelerator":"","memory":"3584","memory_unit":"Mi","name":"full","namespace":"kept","node_selector":"{\\"pool\\":\\"a100\\"}","tolerations":"[{\\"key\\":\\"nvidia.com/gpu\\",\\"operator\\":\\"Exists\\",\\"effect\\":\\"NoSchedule\\"},{\\"key\\":\\"spot\\",\\"operator\\":\\"Equal\\",\\"value\\":\\"true\\",\\"effect\\":\\"NoExecute\\",\\"tolerationSeconds\\":30}]"},"after":{"berth.annotations":"{\\"example.com/note\\":\\"a \\\\\\"quoted\\\\\\" text\\"}","berth.description":"After","berth.disabled":"true","berth.display-name":"Full · größe","berth.labels":"{\\"tier\\":\\"gold\\"}","berth.limits":"{\\"cpu\\":\\"4\\",\\"memory\\":\\"8Gi\\"}","berth.locked":"true","berth.node-affinity":"topology.kubernetes.io/zone!=nowhere","berth.offered-to":"billing=kept","berth.priority-class":"batch","berth.queue":"main","berth.ranges":"{\\"cpu\\":{\\"min\\":\\"1\\",\\"max\\":\\"4\\"}}","berth.resources":"{\\"cpu\\":\\"1500m\\"}","berth.runtime-class":"nvidia","cpu":"2","extended_resources":"{\\"ephemeral-storage\\":1073741824}","gpu":"1","gpu_accelerator":"","memory":"3584","memory_unit":"Mi","name":"full","namespace":"kept","node_selector":"{\\"pool\\":\\"a100\\"}","tolerations":"[{\\"key\\":\\"nvidia.com/gpu\\",\\"operator\\":\\"Exists\\",\\"effect\\":\\"NoSchedule\\"},{\\"key\\":\\"spot\\",\\"operator\\":\\"Equal\\",\\"value\\":\\"true\\",\\"effect\\":\\"NoExecute\\",\\"tolerationSeconds\\":30}]"}}	@@ -1,19 +1,25 @@\n berth.annotations:\n   example.com/note: a "quoted" text\n-berth.description: Before\n+berth.description: After\n+berth.disabled: "true"\n berth.display-name: Full · größe\n berth.labels:\n   tier: gold\n berth.limits:\n   cpu: "4"\n   memory: 8Gi\n+berth.locked: "true"\n berth.node-affinity: topology.kubernetes.io/zone!=nowhere\n+berth.offered-to: billing=kept\n+berth.priority-class: batch\n+berth.queue: main\n berth.ranges:\n   cpu:\n     max: "4"\n     min: "1"\n berth.resources:\n   cpu: 1500m\n+berth.runtime-class: nvidia\n cpu: "2"\n extended_resources:\n   ephemeral-storage: 1073741824\n	\N	\N
\.


--
-- Data for Name: logins; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.logins (id_hash, sealed, expires_millis) FROM stdin;
\.


--
-- Name: history_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.history_id_seq', 7, true);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: history history_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (id);


--
-- Name: logins logins_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.logins
    ADD CONSTRAINT logins_pkey PRIMARY KEY (id_hash);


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
-- PostgreSQL database dump complete
--


